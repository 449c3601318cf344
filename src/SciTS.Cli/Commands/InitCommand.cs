using System.CommandLine;
using System.Text.RegularExpressions;
using SciTS.Cli.Output;
using SciTS.Configuration.Text;

namespace SciTS.Cli.Commands;

internal sealed partial class InitCommand : Command
{
    private readonly Argument<string> template = new("NAME")
    {
        Description = "gateway, or a shipped workload: quickstart, compare, mixed, thesis/q1, dataflow/atlas-final...",
        DefaultValueFactory = _ => "quickstart",
    };

    private readonly Option<string> target = new("--out")
    {
        HelpName = "FILE",
        Description = "It must not exist. [default: NAME.xml]",
    };

    public InitCommand()
        : base("init", "Write a workload or a gateway config for you to edit.")
    {
        Add(template);
        Add(target);
        SetAction(Run);
    }

    private void Run(ParseResult parsed)
    {
        string name = parsed.GetRequiredValue(template);
        SortedDictionary<string, string> files = ShippedFiles.ByName();
        string source = files.GetValueOrDefault(name)
            ?? throw new BadInputException($"Nothing is shipped as {name}. {Spelling.Suggest(name, files.Keys)}");
        string path = parsed.GetValue(target) is { Length: > 0 } chosen ? chosen : Path.GetFileName(source);
        if (Path.Exists(path))
        {
            throw new BadInputException($"{path} exists, and is left as it is. Name another file with --out.");
        }

        string text = File.ReadAllText(source);
        DirectoryInfo folder = Directory.CreateDirectory(Path.GetDirectoryName(Path.GetFullPath(path))!);
        File.WriteAllText(path, SchemaPath().Replace(text, "${name}"));

        // With the schema beside the file, an editor completes and checks it.
        Match schema = SchemaPath().Match(text);
        string copy = Path.Combine(folder.FullName, schema.Groups["name"].Value);
        if (schema.Success && !Path.Exists(copy))
        {
            File.Copy(Path.Combine(Path.GetDirectoryName(source)!, schema.Value), copy);
        }

        Messages.Note($"Wrote {path}. Edit it, then: scits {CommandFor(name.ToLowerInvariant())} {path}");
    }

    private static string CommandFor(string name) => name.Split('/')[0] switch
    {
        "gateway" => "gateway",
        "dataflow" => "model",
        _ => "run",
    };

    [GeneratedRegex(@"(\.\./)*(?<name>\w+\.xsd)")]
    private static partial Regex SchemaPath();
}

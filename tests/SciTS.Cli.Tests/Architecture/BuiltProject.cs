using System.Text.RegularExpressions;
using System.Xml.Linq;
using Mono.Cecil;

namespace SciTS.Cli.Tests.Architecture;

/// <summary>A project's files, together with the assembly that was built from them. Names leave out "SciTS.".</summary>
internal sealed partial class BuiltProject : IDisposable
{
    private const string Prefix = "SciTS.";

    private static readonly Dictionary<string, string> FileByName = new[] { "src", "gateway" }
        .SelectMany(top => Directory.GetDirectories(Repository.PathOf(top)))
        .SelectMany(folder => Directory.GetFiles(folder, "*.csproj"))
        .ToDictionary(NameOf);

    private readonly string folder;
    private readonly XElement project;
    private readonly ModuleDefinition module;

    public BuiltProject(string name)
    {
        folder = Path.GetDirectoryName(FileByName[name])!;
        project = XElement.Load(FileByName[name]);
        string assembly = project.Descendants("AssemblyName").SingleOrDefault()?.Value ?? Prefix + name;
        module = ModuleDefinition.ReadModule(Path.Combine(AppContext.BaseDirectory, $"{assembly}.dll"));
    }

    public static IEnumerable<string> Names => FileByName.Keys;

    public IEnumerable<string> Packages => Items("PackageReference").Concat(Items("FrameworkReference"));

    /// <summary>Those that the project file names, and those that the code reaches through them.</summary>
    public IEnumerable<string> UsedProjects => module.AssemblyReferences
        .Where(assembly => assembly.Name.StartsWith(Prefix, StringComparison.Ordinal))
        .Select(assembly => assembly.Name[Prefix.Length..])
        .Union(Items("ProjectReference").Select(NameOf));

    public void Dispose() => module.Dispose();

    /// <summary>The use of a constant is not among them, since the compiler leaves only its value.</summary>
    public IEnumerable<FileUse> Uses()
    {
        Dictionary<string, string> fileByType = DeclaringFiles();
        TypeDefinition[] written = [.. module.Types.Where(IsWrittenByHand)];
        Assert.Empty(written.Select(KeyOf).Except(fileByType.Keys));

        return written
            .SelectMany(type => TypeUses.Of(type).Select(KeyOf).Where(fileByType.ContainsKey)
                .Select(used => new FileUse(fileByType[KeyOf(type)], fileByType[used])))
            .Distinct();
    }

    private static string NameOf(string projectFile) => Path.GetFileNameWithoutExtension(projectFile)[Prefix.Length..];

    private static bool IsWrittenByHand(TypeDefinition type) =>
        type.Namespace.StartsWith(Prefix, StringComparison.Ordinal) || type.FullName == "Program";

    /// <summary>The full name, without the count of type parameters.</summary>
    private static string KeyOf(TypeReference type) => type.FullName.Split('`')[0];

    [GeneratedRegex(@"^namespace (?<name>[\w.]+);", RegexOptions.Multiline)]
    private static partial Regex NamespaceLine();

    /// <summary>Namespaces are file-scoped, so a type is at the top level if its line is not indented.</summary>
    [GeneratedRegex(
        @"^([a-z]+ )*((class|struct|record|interface|enum) (?<name>\w+)|delegate [^(]+ (?<name>\w+)(<[^>]+>)?\()",
        RegexOptions.Multiline)]
    private static partial Regex TopLevelType();

    private IEnumerable<string> Items(string kind) => project.Descendants(kind).Select(item => item.Attribute("Include")!.Value);

    /// <summary>Read from the source, because debug symbols name no file for an interface or an enum.</summary>
    private Dictionary<string, string> DeclaringFiles()
    {
        var files = new Dictionary<string, string> { ["Program"] = "Program.cs" };
        foreach (string path in Directory.GetFiles(folder, "*.cs", SearchOption.AllDirectories))
        {
            string text = File.ReadAllText(path);
            string space = NamespaceLine().Match(text).Groups["name"].Value;
            foreach (Match type in TopLevelType().Matches(text))
            {
                files[$"{space}.{type.Groups["name"].Value}"] = Path.GetRelativePath(folder, path).Replace('\\', '/');
            }
        }

        return files;
    }
}

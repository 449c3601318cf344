using SciTS.Sources.OpcUa;

namespace SciTS.Cli.Output;

/// <summary>A server's variables as an indented tree, with one line for each, so that grep can search it.</summary>
internal static class TreeView
{
    private const int WidestColumn = 44;

    public static void Print(IReadOnlyList<TreeVariable> variables)
    {
        var lines = new List<(string Name, string Value, string Node)> { ("Objects", "", "") };
        string[] previous = [];
        foreach (TreeVariable variable in variables)
        {
            int last = variable.Path.Length - 1;
            for (int depth = Math.Min(variable.Path.AsSpan().CommonPrefixLength(previous), last); depth <= last; depth++)
            {
                string name = new string(' ', 2 * (depth + 1)) + variable.Path[depth];
                lines.Add(depth < last ? (name, "", "") : (name, $"{Shortened(variable.Value)} {variable.Unit}", variable.Node));
            }

            previous = variable.Path;
        }

        int nameWidth = Math.Min(lines.Max(line => line.Name.Length), WidestColumn);
        int valueWidth = Math.Min(lines.Max(line => line.Value.Length), WidestColumn);
        foreach ((string name, string value, string node) in lines)
        {
            Console.WriteLine(
                ServerText.Printable($"{name.PadRight(nameWidth)}  {value.PadRight(valueWidth)}  {node}".TrimEnd()));
        }
    }

    private static string Shortened(string value) => value.Length < WidestColumn ? value : value[..(WidestColumn - 4)] + "...";
}

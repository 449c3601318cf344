using System.Globalization;
using System.Text.Json;
using System.Text.RegularExpressions;

namespace SciTS.Release.Tests;

/// <summary>What a command must give. It may give more: further keys, further words, and columns after the listed ones.</summary>
internal sealed class Expectation
{
    private readonly List<string> columns = [];
    private readonly List<string> keys = [];
    private readonly List<string> words = [];
    private readonly List<string> texts = [];
    private int exitCode;

    /// <returns>False if there is no such check.</returns>
    public bool TryAdd(string check, string value)
    {
        switch (check)
        {
            case "exit":
                exitCode = int.Parse(value, CultureInfo.InvariantCulture);
                return true;
            case "columns":
                columns.AddRange(Items(value));
                return true;
            case "keys":
                keys.AddRange(Items(value));
                return true;
            case "words":
                words.AddRange(Items(value));
                return true;
            case "text":
                texts.Add(value);
                return true;
            default:
                return false;
        }
    }

    /// <returns>Null if all is as expected.</returns>
    public string? FindFault(Finished result)
    {
        if (result.ExitCode != exitCode)
        {
            return $"The exit code is {result.ExitCode}, not {exitCode}.";
        }

        string output = result.Output;
        if (columns.Count > 0 && !CsvTable.Parse(output).Columns.Take(columns.Count).SequenceEqual(columns))
        {
            return $"The columns do not begin with {string.Join(',', columns)}.";
        }

        string[] missing =
        [
            .. MissingKeys(output),
            .. words.Where(word => !Regex.IsMatch(output, $@"(?<![\w.]){Regex.Escape(word)}(?![\w]|\.\w)")),
            .. texts.Where(text => !output.Contains(text, StringComparison.Ordinal)),
        ];
        return missing is [] ? null : $"The output lacks: {string.Join(' ', missing)}";
    }

    /// <summary>"a.b.: c d" is short for "a.b.c a.b.d".</summary>
    private static IEnumerable<string> Items(string value)
    {
        string[] items = value.Split(' ', StringSplitOptions.RemoveEmptyEntries);
        return items[0].EndsWith(':') ? items.Skip(1).Select(item => items[0][..^1] + item) : items;
    }

    /// <summary>The path of every member, such as .runs[].database.</summary>
    private static IEnumerable<string> PathsIn(JsonElement json, string path) => json.ValueKind switch
    {
        JsonValueKind.Object => json.EnumerateObject().SelectMany(key => PathsIn(key.Value, $"{path}.{key.Name}")).Append(path),
        JsonValueKind.Array => json.EnumerateArray().SelectMany(item => PathsIn(item, $"{path}[]")).Append(path),
        _ => [path],
    };

    private IEnumerable<string> MissingKeys(string output) => keys.Count == 0
        ? []
        : keys.Except(PathsIn(JsonSerializer.Deserialize<JsonElement>(output), "").Select(path => path.TrimStart('.')));
}

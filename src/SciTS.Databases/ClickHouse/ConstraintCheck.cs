using System.Globalization;
using System.Text;
using System.Text.RegularExpressions;
using SciTS.Databases.Monitoring;
using SciTS.Databases.Shared;

namespace SciTS.Databases.ClickHouse;

/// <summary>Lets the server judge rows by a table's constraints, without storing any. An insert names only the first.</summary>
internal sealed partial class ConstraintCheck(ClickHouseSession session, string table)
{
    private const int LongestQuery = 8_000_000;

    /// <param name="chosen">The indexes of the rows to judge.</param>
    /// <param name="reasons">Takes the reason for each that breaks a constraint.</param>
    public async Task FindBreakingAsync(DeliveryRows rows, int[] chosen, string?[] reasons, CancellationToken cancel)
    {
        List<string[]> definition = await session.QueryAsync($"SHOW CREATE TABLE {table}", cancel);
        foreach (Match constraint in Constraint().Matches(definition[0][0]).ToArray())
        {
            string check = constraint.Groups["check"].Value;
            string reason = $"It breaks the constraint CHECK {DatabaseErrors.Quote(check)} of the table {rows.Table}.";
            foreach (string select in AsQueries(rows, chosen))
            {
                string query = $"SELECT scits_row FROM ({select}) WHERE NOT ({check})";
                List<string[]> breaking = await session.QueryAsync(query, cancel);
                breaking.ForEach(row => reasons[TextRows.ToInt64(row[0])] = reason);
            }
        }
    }

    /// <summary>Values travel as their bits and texts in hexadecimal, so that they arrive exactly and need no quoting.</summary>
    private static IEnumerable<string> AsQueries(DeliveryRows rows, int[] chosen)
    {
        (string types, string columns) = rows.Samples is null
            ? ("word String, status UInt32, hex String", "unhex(word) AS kind, status, unhex(hex) AS text")
            : ("bits Int64", "reinterpretAsFloat64(bits) AS value");
        var data = new StringBuilder();
        foreach (int row in chosen)
        {
            data.Append(CultureInfo.InvariantCulture, $"{row},{rows.TimeAt(row)},{rows.SensorAt(row)},");
            data.Append(FieldsOf(rows, row)).Append('\n');
            if (data.Length > LongestQuery || row == chosen[^1])
            {
                yield return $"""
                    SELECT scits_row, fromUnixTimestamp64Micro(micros, 'UTC') AS time, sensor_id, {columns}
                    FROM format(CSV, 'scits_row Int32, micros Int64, sensor_id Int64, {types}', '{data}')
                    """;
                data.Clear();
            }
        }
    }

    private static string FieldsOf(DeliveryRows rows, int row) => rows.Samples is null
        ? Invariant($"{Hex(rows.Events[row].Kind)},{rows.Events[row].Status},{Hex(rows.Events[row].Text)}")
        : Invariant($"{BitConverter.DoubleToInt64Bits(rows.Samples.Values[row])}");

    private static string Hex(string text) => Convert.ToHexString(Encoding.UTF8.GetBytes(text));

    /// <summary>The server lists each constraint on a line of its own.</summary>
    [GeneratedRegex(@"^ +CONSTRAINT (`.+?`|\S+) CHECK (?<check>.+?),?$", RegexOptions.Multiline)]
    private static partial Regex Constraint();
}

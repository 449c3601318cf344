using System.Text;
using SciTS.Gateway.Spool;
using SciTS.Recordings;

namespace SciTS.Gateway.Delivery;

/// <summary>The file in which rows that a database refused are set aside, with its reason.</summary>
internal sealed class RefusedRows(string spoolFolder, string database)
{
    private const long LargestFile = 50_000_000;

    public string Path { get; } = System.IO.Path.Combine(spoolFolder, $"refused-{database}.csv");

    public void Append(SpoolRows rows, StreamKind stream, IReadOnlyList<Refusal> refusals)
    {
        if (new FileInfo(Path) is { Exists: true, Length: > LargestFile })
        {
            File.Move(Path, Path + ".old", overwrite: true);
        }

        using var file = new FileStream(Path, FileMode.Append);
        string[] header = file.Length == 0 ? ["time", "sensor_id", "value", "kind", "status", "text", "reason"] : [];
        using var csv = new CsvOutput(new StreamWriter(file, new UTF8Encoding(false)), header);
        foreach ((int index, string reason) in refusals)
        {
            if (stream == StreamKind.Samples)
            {
                csv.Time(rows.Samples.Times[index]).Whole(rows.Samples.Sensors[index]).Number(rows.Samples.Values[index]);
                csv.Text("").Text("").Text("").Text(reason).EndRow();
            }
            else
            {
                SensorEvent row = rows.Events[index];
                csv.Time(row.Time).Whole(row.Sensor).Text("");
                csv.Text(row.Kind).Whole(row.Status).Text(row.Text).Text(reason).EndRow();
            }
        }

        csv.Flush();
        file.Flush(flushToDisk: true);
    }
}

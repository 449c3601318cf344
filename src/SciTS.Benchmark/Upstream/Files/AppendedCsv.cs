using System.Text;
using SciTS.Benchmark.Running;
using SciTS.Recordings;

namespace SciTS.Benchmark.Upstream.Files;

/// <summary>
/// A CSV file as the original keeps it: appended to, with a BOM and a header only when it is new.
/// It is open only while whole rows are added, since scripts run several verbs at once.
/// </summary>
internal sealed class AppendedCsv : IDisposable
{
    private const int MostPending = 64 * 1024;

    private readonly StringWriter pending = new();
    private readonly CsvOutput csv;

    /// <param name="key">The one that names the file.</param>
    public AppendedCsv(string key, string path, string[] columns, IRunObserver observer)
    {
        Path = path;
        Columns = columns;
        csv = new CsvOutput(pending);
        string header = string.Join(',', columns);
        try
        {
            if (!File.Exists(path) || new FileInfo(path).Length == 0)
            {
                File.WriteAllText(path, header + "\n", new UTF8Encoding(encoderShouldEmitUTF8Identifier: true));
                return;
            }

            if (File.ReadLines(path).FirstOrDefault() != header)
            {
                observer.Warn(
                    $"{path} has other columns than the rows that are now added to it. "
                        + $"Set {key} to a file for these alone: {header}");
            }

            EndLastLine();
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
        {
            throw new BadInputException($"{key}: {path} cannot be written. {error.Message} Name another file.");
        }
    }

    public string Path { get; }

    public string[] Columns { get; }

    /// <param name="cellOf">Gives a column's text or number, or null.</param>
    public void Add(Func<string, object?> cellOf)
    {
        lock (csv)
        {
            foreach (string column in Columns)
            {
                _ = cellOf(column) switch
                {
                    int whole => csv.Whole(whole),
                    long whole => csv.Whole(whole),
                    double number => csv.Number(number),
                    var other => csv.Text(other?.ToString()),
                };
            }

            csv.EndRow();
            if (pending.GetStringBuilder().Length > MostPending)
            {
                Flush();
            }
        }
    }

    public void Flush()
    {
        lock (csv)
        {
            csv.Flush();
            string rows = pending.ToString();
            pending.GetStringBuilder().Clear();
            if (rows.Length > 0)
            {
                using var file = new StreamWriter(OpenAlone());
                file.Write(rows);
            }
        }
    }

    public void Dispose()
    {
        Flush();
        csv.Dispose();
    }

    private void EndLastLine()
    {
        using FileStream file = File.Open(Path, FileMode.Open, FileAccess.ReadWrite, FileShare.ReadWrite);
        file.Seek(-1, SeekOrigin.End);
        if (file.ReadByte() != '\n')
        {
            file.WriteByte((byte)'\n');
        }
    }

    /// <summary>.NET appends at the length that it saw on opening, so two verbs must take turns.</summary>
    private FileStream OpenAlone()
    {
        for (int attemptsLeft = 200; ; attemptsLeft--)
        {
            try
            {
                return new FileStream(Path, FileMode.Append, FileAccess.Write, FileShare.None);
            }
            catch (IOException) when (attemptsLeft > 0 && File.Exists(Path))
            {
                Thread.Sleep(10);
            }
        }
    }
}

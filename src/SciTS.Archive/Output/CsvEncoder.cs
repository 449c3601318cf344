using System.Text;
using SciTS.Archive.Times;
using SciTS.Recordings;

namespace SciTS.Archive.Output;

internal sealed class CsvEncoder : TableEncoder, IDisposable
{
    private readonly MemoryStream buffer;
    private readonly Column[] columns;
    private readonly TimeWriter times;
    private readonly CsvOutput csv;

    public CsvEncoder(MemoryStream buffer, Column[] columns, TimeWriter times)
    {
        (this.buffer, this.columns, this.times) = (buffer, columns, times);
        csv = new CsvOutput(new StreamWriter(buffer, new UTF8Encoding(false), leaveOpen: true));

        // A wide table's headings are sensors' names, so they are guarded as any other text is.
        Add([.. columns.Select(column => (Cell)column.Name)]);
    }

    public override bool IsFull => buffer.Length >= BufferSize;

    public override void Add(ReadOnlySpan<Cell> row)
    {
        for (int i = 0; i < columns.Length; i++)
        {
            if (!columns[i].IsDetail)
            {
                AddField(columns[i], row[i]);
            }
        }

        csv.EndRow();
    }

    public override Task FlushAsync()
    {
        csv.Flush();
        return Task.CompletedTask;
    }

    public override Task EndAsync(bool hasMore) => FlushAsync();

    public void Dispose() => csv.Dispose();

    private void AddField(Column column, Cell cell)
    {
        if (column.TextOf(cell, times) is string text)
        {
            csv.Text(text);
        }
        else if (cell.Whole is long whole)
        {
            csv.Whole(whole);
        }
        else
        {
            csv.Number(cell.Number);
        }
    }
}

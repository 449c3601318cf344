using SciTS.Archive.History;

namespace SciTS.Archive.Querying;

public static class AnswerRows
{
    /// <summary>For an answer whose size is bounded.</summary>
    public static async Task<List<TRow>> ToListAsync<TRow>(this Answer<TRow> answer, CancellationToken cancel)
    {
        List<TRow> rows = [];
        await foreach (TRow row in answer.Rows.WithCancellation(cancel))
        {
            rows.Add(row);
        }

        return rows;
    }
}

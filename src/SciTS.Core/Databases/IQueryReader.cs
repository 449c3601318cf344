namespace SciTS.Core;

/// <summary>One connection that answers one query at a time. After a failure, open a new one.</summary>
public interface IQueryReader : IAsyncDisposable
{
    /// <summary>The text that <see cref="ReadAsync"/> sends, ready to paste into the database's own client.</summary>
    string TextOf(Query query);

    /// <summary>Hands over each row as it is decoded, so that an answer of any size takes little memory.</summary>
    Task ReadAsync(Query query, Action<AnswerRow> onRow, CancellationToken cancel);
}

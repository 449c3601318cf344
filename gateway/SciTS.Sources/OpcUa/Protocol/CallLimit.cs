namespace SciTS.Sources.OpcUa;

/// <summary>How many operations a service takes at once. Not every server tells the truth, so a refusal halves it.</summary>
internal sealed class CallLimit(int size)
{
    public int Size { get; private set; } = size;

    /// <summary>Takes the value of one of the server's limit variables, in which 0 means none.</summary>
    public void Respect(Reading advertised)
    {
        if (advertised is { Kind: ValueKind.Number, Number: >= 1 })
        {
            Size = (int)Math.Min(Size, advertised.Number);
        }
    }

    /// <returns>Whether there is a smaller request to try.</returns>
    public bool Shrink(int refused)
    {
        Size = Math.Clamp(refused / 2, 1, Size);
        return refused > 1;
    }

    /// <summary>Calls a service as often as the items need, and gives one result for each.</summary>
    public async Task<TResult[]> SplitAsync<TItem, TResult>(TItem[] items, Func<TItem[], Task<TResult[]>> call)
    {
        var results = new TResult[items.Length];
        for (int done = 0; done < items.Length;)
        {
            TItem[] some = items[done..Math.Min(done + Size, items.Length)];
            try
            {
                Expect(some.Length, await call(some)).CopyTo(results, done);
                done += some.Length;
            }
            catch (RefusalException refusal) when (refusal.Status.MeansTooLarge && some.Length > 1)
            {
                Shrink(some.Length);
            }
        }

        return results;
    }

    public static T[] Expect<T>(int count, T[] results) => results.Length == count
        ? results
        : throw new OpcUaException($"The server gave {results.Length} results for {count} operations.");
}

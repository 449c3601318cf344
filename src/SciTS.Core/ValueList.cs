using System.Collections;

namespace SciTS.Core;

/// <summary>
/// A list that cannot change, and that equals another with equal items. A record that holds one stays comparable.
/// </summary>
public sealed class ValueList<T>(IEnumerable<T> source) : IReadOnlyList<T>
{
    private readonly T[] items = [.. source];

    public int Count => items.Length;

    public T this[int index] => items[index];

    public override bool Equals(object? obj) => obj is ValueList<T> other && items.SequenceEqual(other.items);

    public override int GetHashCode() => items.Aggregate(0, HashCode.Combine);

    public IEnumerator<T> GetEnumerator() => items.AsEnumerable().GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

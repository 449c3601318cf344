namespace SciTS.Dataflow.Engine;

/// <summary>Uses jobs again, so that memory follows how many are under way and not how long the run is.</summary>
internal sealed class Pool<T>(Func<T> create)
{
    private readonly Stack<T> idle = new();

    public List<T> All { get; } = [];

    public int InUse => All.Count - idle.Count;

    public T Take()
    {
        if (!idle.TryPop(out T? item))
        {
            item = create();
            All.Add(item);
        }

        return item;
    }

    public void Return(T item) => idle.Push(item);
}

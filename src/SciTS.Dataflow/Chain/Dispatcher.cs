using SciTS.Dataflow.Engine;

namespace SciTS.Dataflow.Chain;

/// <summary>A level-2 processor or an event builder.</summary>
/// <param name="Link">The switch's port that feeds it.</param>
/// <param name="Concentrator">The link that it shares with its neighbours, if any.</param>
internal sealed record Node(Station Cpu, Station Link, Station? Concentrator = null);

/// <summary>Gives each event the place in a farm that has been free for longest, or keeps it until one is.</summary>
internal sealed class Dispatcher(IReadOnlyList<Node> nodes, int placesEach)
{
    private readonly Queue<Node> free = new(Enumerable.Repeat(nodes, placesEach).SelectMany(round => round));
    private readonly Queue<Collision> waiting = new();

    public int Waiting => waiting.Count;

    public int Free => free.Count;

    public void Dispatch(Collision collision)
    {
        if (free.TryDequeue(out Node? node))
        {
            collision.Assign(node);
        }
        else
        {
            waiting.Enqueue(collision);
        }
    }

    public void Release(Node node)
    {
        if (waiting.TryDequeue(out Collision? collision))
        {
            collision.Assign(node);
        }
        else
        {
            free.Enqueue(node);
        }
    }
}

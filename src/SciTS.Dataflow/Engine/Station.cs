using SciTS.Dataflow.Designs;

namespace SciTS.Dataflow.Engine;

/// <summary>
/// A processor or a link: a queue before one or more servers. Nobody overtakes and nothing is interrupted,
/// so a task's start is known when it arrives, and the queue is just the time at which each server comes free.
/// </summary>
internal sealed class Station(Part part, int node, int servers = 1)
{
    private readonly double[] freeAt = new double[servers];
    private double booked;

    public Part Part => part;

    /// <summary>Counted from 1.</summary>
    public int Node => node;

    /// <summary>How many times longer than usual new tasks take.</summary>
    public double Slowness { get; set; } = 1;

    /// <summary>Draws a factor for each task's time. Without it, times are exact.</summary>
    public Func<double>? Jitter { get; set; }

    public long Tasks { get; private set; }

    /// <summary>The time that all tasks together had to wait.</summary>
    public double Waited { get; private set; }

    public static Station[] Many(Part part, int count, int servers = 1) =>
        [.. Enumerable.Range(1, count).Select(node => new Station(part, node, servers))];

    public (double Start, double End) Book(double now, double cost)
    {
        int first = 0;
        for (int server = 1; server < freeAt.Length; server++)
        {
            first = freeAt[server] < freeAt[first] ? server : first;
        }

        double start = freeAt[first] > now ? freeAt[first] : now;
        double length = cost * Slowness * (Jitter?.Invoke() ?? 1);
        booked += length;
        Waited += start - now;
        Tasks++;
        freeAt[first] = start + length;
        return (start, freeAt[first]);
    }

    /// <summary>How long the average server has worked so far.</summary>
    public double Worked(double now) => (booked - freeAt.Sum(free => Math.Max(0, free - now))) / freeAt.Length;
}

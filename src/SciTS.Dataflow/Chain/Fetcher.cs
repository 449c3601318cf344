using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Engine;

namespace SciTS.Dataflow.Chain;

/// <summary>Pulls events' data from the readout into the nodes of one farm, a few requests at a time.</summary>
internal sealed class Fetcher
{
    private readonly Scheduler scheduler;
    private readonly Readout readout;
    private readonly RandomStream random;
    private readonly bool asksEverySource;
    private readonly int requestsEach;
    private readonly int outstanding;
    private readonly double latency;
    private readonly double sourceTime;
    private readonly double wireTime;
    private readonly double nodeTime;
    private readonly Pool<Collection> collections = new(() => new Collection());
    private readonly Pool<DataRequest> requests;

    private Fetcher(Daq daq, RandomStream random, FetchSpec spec, int? randomRequests, int fragments, double sourceTime)
    {
        (scheduler, readout, this.random, this.sourceTime) = (daq.Scheduler, daq.Readout, random, sourceTime);
        long bytes = (long)fragments * daq.Design.Readout.FragmentBytes;
        asksEverySource = randomRequests is null;
        requestsEach = randomRequests ?? readout.Cpus.Length;
        outstanding = Math.Min(spec.Outstanding, requestsEach);
        latency = daq.Design.Network.Latency;
        wireTime = daq.Design.Network.WireTime(bytes);
        nodeTime = spec.ReplyTime + (bytes * spec.ByteTime);
        requests = new Pool<DataRequest>(() => new DataRequest(this));
    }

    private enum Hop
    {
        SourceCpu,
        SourceLink,
        Concentrator,
        NodeLink,
        NodeCpu,
        Done,
    }

    /// <summary>How many events are being fetched.</summary>
    public int Events => collections.InUse;

    public int Requests => requests.InUse;

    /// <summary>For each request that stands in a queue now, the station before which it does.</summary>
    public IEnumerable<Station> Queues =>
        requests.All.Where(request => request.TurnAt > scheduler.Now).Select(request => request.Station);

    /// <summary>The most requests that were ever under way, which is what <see cref="Queues"/> has to look through.</summary>
    public int PeakRequests => requests.All.Count;

    public static Fetcher ForRegions(Daq daq, RandomStream random) =>
        new(daq, random, daq.Design.Level2.Fetch, daq.Design.Level2.Requests, fragments: 1, daq.Design.Readout.Level2Time);

    public static Fetcher ForWholeEvents(Daq daq, RandomStream random)
    {
        ReadoutSpec readout = daq.Design.Readout;
        return new Fetcher(daq, random, daq.Design.Building.Fetch, randomRequests: null, readout.Inputs, readout.BuildTime);
    }

    /// <summary>Resumes <paramref name="owner"/> once the node has all its data.</summary>
    public void Collect(Job owner, Node node)
    {
        if (requestsEach == 0)
        {
            owner.Resume();
            return;
        }

        Collection collection = collections.Take();
        (collection.Owner, collection.Node) = (owner, node);
        (collection.Unasked, collection.UnderWay) = (requestsEach, outstanding);
        // Builders that all began with the same source would swamp it.
        collection.Source = random.Below(readout.Cpus.Length);
        for (int i = 0; i < outstanding; i++)
        {
            requests.Take().Send(collection);
        }
    }

    private int SourceAfter(int source)
    {
        if (!asksEverySource)
        {
            return random.Below(readout.Cpus.Length);
        }

        return source + 1 == readout.Cpus.Length ? 0 : source + 1;
    }

    private void Retire(DataRequest request, Collection collection)
    {
        requests.Return(request);
        collection.UnderWay--;
        if (collection.UnderWay == 0)
        {
            collections.Return(collection);
            collection.Owner.Resume();
        }
    }

    /// <summary>How far the fetching of one event has come.</summary>
    private sealed class Collection
    {
        public Job Owner { get; set; } = null!;

        public Node Node { get; set; } = null!;

        public int Source { get; set; }

        public int Unasked { get; set; }

        public int UnderWay { get; set; }
    }

    /// <summary>
    /// A request, then its reply, then the event's next request.
    /// A request is short, so it takes the latency but no time on a link.
    /// </summary>
    private sealed class DataRequest(Fetcher fetcher) : Job
    {
        private Collection collection = null!;
        private int source;
        private Hop next;

        public Station Station { get; private set; } = null!;

        public double TurnAt { get; private set; }

        public void Send(Collection of)
        {
            (collection, next) = (of, Hop.SourceCpu);
            ChooseSource();
            fetcher.scheduler.After(fetcher.latency, this);
        }

        public override void Resume()
        {
            Node node = collection.Node;
            switch (next)
            {
                case Hop.SourceCpu:
                    Visit(fetcher.readout.Cpus[source], fetcher.sourceTime, Hop.SourceLink);
                    break;
                case Hop.SourceLink:
                    Hop then = node.Concentrator is null ? Hop.NodeLink : Hop.Concentrator;
                    Visit(fetcher.readout.Links[source], fetcher.wireTime, then, fetcher.latency);
                    break;
                case Hop.Concentrator:
                    Visit(node.Concentrator!, fetcher.wireTime, Hop.NodeLink);
                    break;
                case Hop.NodeLink:
                    Visit(node.Link, fetcher.wireTime, Hop.NodeCpu);
                    break;
                case Hop.NodeCpu when collection.Unasked > 0:
                    ChooseSource();
                    Visit(node.Cpu, fetcher.nodeTime, Hop.SourceCpu, fetcher.latency);
                    break;
                case Hop.NodeCpu:
                    Visit(node.Cpu, fetcher.nodeTime, Hop.Done);
                    break;
                case Hop.Done:
                    fetcher.Retire(this, collection);
                    break;
            }
        }

        private void ChooseSource()
        {
            source = collection.Source;
            collection.Source = fetcher.SourceAfter(source);
            collection.Unasked--;
        }

        private void Visit(Station station, double cost, Hop then, double travel = 0)
        {
            (double start, double end) = station.Book(fetcher.scheduler.Now, cost);
            (Station, TurnAt, next) = (station, start, then);
            fetcher.scheduler.At(end + travel, this);
        }
    }
}

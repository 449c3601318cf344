using System.Collections.Concurrent;
using SciTS.Gateway.Sources;

namespace SciTS.Gateway.Tests;

/// <summary>A server whose every sensor has a value at every tick of the clock, whether anyone reads it or not.</summary>
internal sealed record ScriptedSource(string Name, bool HasHistory) : SourceSettings(Name)
{
    public const int Sensors = 3;
    public const long Tick = 50 * Micros.Millisecond;

    private readonly ConcurrentQueue<SourceBatch> extras = [];

    public override string Address => "this test";

    public override long? SilenceThatIsAGap => HasHistory ? null : 1_000 * Micros.Day;

    /// <summary>The first tick that any gateway has read.</summary>
    public long? FirstTick { get; private set; }

    public bool IsHistoryDown { get; set; }

    public static double ValueOf(int sensor, long time) => (time / Tick % 1_000_000) + (sensor / 4.0);

    public static IEnumerable<long> TicksIn(long from, long to)
    {
        for (long time = Micros.Bucket(from + Tick - 1, Tick); time < to; time += Tick)
        {
            yield return time;
        }
    }

    public string NameOf(int sensor) => $"{Name}.S{sensor}";

    public long IdOf(int sensor) => SensorInfo.IdOf(NameOf(sensor));

    /// <summary>Has the source send these rows too.</summary>
    public void Send(SourceBatch batch) => extras.Enqueue(batch);

    public SourceBatch ValuesIn(long from, long to)
    {
        var batch = new SourceBatch();
        foreach (long time in TicksIn(from, to))
        {
            for (int sensor = 0; sensor < Sensors; sensor++)
            {
                batch.Samples.Add(time, IdOf(sensor), ValueOf(sensor, time));
            }
        }

        return batch;
    }

    public override ISource CreateSource() => HasHistory ? new RememberingReader(this) : new Reader(this);

    private class Reader(ScriptedSource server) : ISource
    {
        public Task<SourceCheck> CheckAsync(CancellationToken cancel) => throw new NotSupportedException();

        public async Task ReadAsync(ISourceOutlet outlet, CancellationToken stop)
        {
            for (int sensor = 0; sensor < Sensors; sensor++)
            {
                outlet.Announce(new SensorInfo(server.IdOf(sensor), server.NameOf(sensor), server.Name));
            }

            outlet.Status.Up("Reading.");
            long connected = Micros.Now;
            server.FirstTick ??= connected;
            long from = server.HasHistory ? outlet.HeardUntil ?? connected : connected;
            Gap[] gaps = outlet.HeardUntil is long heard && heard < from ? [new(outlet.OwnSensor, heard, from, "Away.")] : [];
            while (true)
            {
                long now = Micros.Now;
                using SourceBatch batch = server.ValuesIn(from, now);
                batch.Gaps.AddRange(gaps);
                await outlet.PublishAsync(batch, now);
                (from, gaps) = (now, []);
                while (server.extras.TryDequeue(out SourceBatch? extra))
                {
                    await outlet.PublishAsync(extra, heardUntil: null);
                    extra.Dispose();
                }

                await Task.Delay(Micros.ToTimeSpan(Tick), stop);
            }
        }
    }

    private sealed class RememberingReader(ScriptedSource server) : Reader(server), IHistorySource
    {
        private readonly ScriptedSource server = server;

        public async Task ReadHistoryAsync(HistoryRequest request, Func<SourceBatch, Task> take, CancellationToken cancel)
        {
            if (server.IsHistoryDown)
            {
                throw new SourceException("The historian is down.");
            }

            using SourceBatch batch =
                server.ValuesIn(Math.Max(request.Period.From, server.FirstTick!.Value), Math.Min(request.Period.To, Micros.Now));
            await take(batch);
        }
    }
}

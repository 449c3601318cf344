using SciTS.Dataflow.Chain;
using SciTS.Dataflow.Engine;

namespace SciTS.Dataflow.Tests;

[Trait("Suite", "Fast")]
public sealed class EngineTests
{
    [Theory]
    [InlineData(1e-8)]
    [InlineData(1e-5)]
    [InlineData(1e-3)]
    [InlineData(10)]
    public void Jobs_resume_by_time_and_then_in_the_order_of_their_booking(double scale)
    {
        var scheduler = new Scheduler();
        var random = new Random(1);
        List<(double Time, int Number)> booked = [], resumed = [];
        for (int i = 0; i < 50; i++)
        {
            Book();
        }

        for (int stop = 1; resumed.Count < booked.Count; stop++)
        {
            scheduler.RunUntil(stop * 2.5 * scale, default);
            Assert.InRange(resumed[^1].Time, 0, scheduler.Now);
        }

        Assert.Equal(booked.Order(), resumed);

        void Book()
        {
            // Whole steps make ties, also between jobs that were booked from near and from afar.
            double time = random.Next(2) == 0
                ? (Math.Floor(scheduler.Now / scale) + random.Next(2, 6)) * scale
                : scheduler.Now + (random.Next(4) * random.NextDouble() * scale);
            int number = booked.Count;
            booked.Add((time, number));
            scheduler.At(time, new Callback(() =>
            {
                resumed.Add((scheduler.Now, number));
                if (booked.Count < 10_000)
                {
                    Book();
                }
            }));
        }
    }

    [Fact]
    public void The_seed_decides_the_run()
    {
        string first = Run(Small(), "Duration=0.2s").ToJson();

        Assert.Equal(first, Run(Small(), "Duration=0.2s").ToJson());
        Assert.NotEqual(first, Run(Small(), "Duration=0.2s Seed=2").ToJson());
    }

    [Fact]
    public void Every_trigger_is_lost_or_cleared_or_still_somewhere()
    {
        var daq = new Daq(Read(Small(), "Level1Rate=200kHz ClearGroup=1"));

        daq.Scheduler.RunUntil(0.2, default);

        Assert.InRange(daq.Trigger.Lost.Sum(), 1_000, 39_000);
        Assert.Equal(
            daq.Trigger.Offered,
            daq.Trigger.Lost.Sum() + daq.Readout.Buffered.Left + daq.Readout.Clears.Level + daq.Collisions.InUse);
    }

    [Fact]
    public void A_chain_that_has_filled_allocates_less_than_a_byte_an_event()
    {
        var daq = new Daq(Read(Small()));
        daq.Scheduler.RunUntil(1, default);
        long before = GC.GetAllocatedBytesForCurrentThread();

        daq.Scheduler.RunUntil(3, default);

        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 2 * 20_000);
    }

    [Fact]
    public void A_run_stops_when_it_is_cancelled()
    {
        using var stop = new CancellationTokenSource();

        Assert.Throws<OperationCanceledException>(() => Simulation.Run(Read(Small()), stop.Cancel, stop.Token));
    }
}

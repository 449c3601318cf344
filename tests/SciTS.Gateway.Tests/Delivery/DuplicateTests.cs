using SciTS.Archive.Importing;
using SciTS.Gateway.Health;
using SciTS.Gateway.Sources;
using SciTS.Recordings;
using static System.FormattableString;

namespace SciTS.Gateway.Tests;

public sealed class DuplicateTests : DeliveryTest
{
    [Fact]
    public async Task A_spool_from_an_older_copy_stores_nothing_twice_and_hides_nothing_behind_a_gap()
    {
        await SpoolForAsync(1);
        CopySpool("spool", "copy");
        await RunForAsync(6);
        CopySpool("copy", "spool");

        long until = Micros.Now;
        GatewayStatus status = await RunForAsync(0.5);

        await AssertPromiseAsync(until);
        Assert.Equal(Databases.Count, status.Findings.Count(finding => finding.Kind == "spool-behind"));
        Assert.DoesNotContain(status.Findings, finding => finding.Kind is "rows-lost" or "spool-lost");
    }

    [Fact]
    public async Task A_run_that_is_sent_again_is_stored_once_and_the_first_value_stays()
    {
        await using HostedGateway gateway = Start();
        await gateway.StoreForAsync(1);
        long first = ScriptedSource.TicksIn(Plc.FirstTick!.Value, Micros.Now).First();
        long changed = first + ScriptedSource.Tick;
        SensorEvent[] texts = [new(first, 7, EventKinds.Text, 0, "a\0"), new(first + 1, 7, EventKinds.Text, 0, "b")];
        for (int round = 0; round < 3; round++)
        {
            SourceBatch again = Plc.ValuesIn(first, first + Micros.Second);
            again.Samples.Add(changed, Plc.IdOf(0), -1);
            again.Samples.Add(first - Micros.Day, Plc.IdOf(1), 5);
            again.Events.AddRange(texts);
            Plc.Send(again);
            await (round == 0 ? Task.CompletedTask : gateway.StoreForAsync(0.1));
        }

        long until = Micros.Now - Micros.Second;
        await gateway.StopAsync();

        Assert.All((await AssertPromiseAsync(until)).Values, data =>
        {
            Assert.Equal(5, data.SamplesOf(Plc.NameOf(1)).Single(row => row.Time < first).Value);
            Assert.Equal(["a\uFFFD", "b"], data.Events.Where(row => row.Sensor == 7).Select(row => row.Text));
            Assert.Equal([new(changed, Plc.IdOf(0), EventKinds.Conflict, 0, "-1")], data.Events.Where(row => row.Sensor != 7));
        });
    }

    /// <summary>The gateway runs on, so only the import's notice can tell it that its newest rows may be stored.</summary>
    [Fact]
    public async Task An_import_of_rows_that_have_yet_to_be_delivered_is_not_stored_again()
    {
        await using HostedGateway gateway = Start();
        await gateway.StoreForAsync(0.5);
        long from = Micros.Now + (20 * Micros.Second);
        long[] times = [.. ScriptedSource.TicksIn(from, from + Micros.Second).Select(time => time + 1)];
        await ImportAsync(times, _ => 1);
        await gateway.StoreForAsync(1);

        var waiting = new SourceBatch();
        Array.ForEach(times, time => waiting.Samples.Add(time, Plc.IdOf(0), time == times[0] ? 2 : 1));
        Plc.Send(waiting);
        long until = Micros.Now;
        await gateway.StoreForAsync(0.2);
        await gateway.StopAsync();

        Assert.All((await AssertPromiseAsync(until)).Values, data =>
        {
            Assert.Equal(times.Length, data.SamplesOf(Plc.NameOf(0)).Count(row => times.Contains(row.Time) && row.Value == 1));
            Assert.Equal([new(times[0], Plc.IdOf(0), EventKinds.Conflict, 0, "2")], data.Events);
        });
    }

    [Fact]
    public async Task An_import_of_a_period_that_waits_in_the_spool_is_not_stored_again()
    {
        await SpoolForAsync(1);
        await ImportAsync(ScriptedSource.TicksIn(Plc.FirstTick!.Value, Micros.Now), time => ScriptedSource.ValueOf(0, time));

        long until = Micros.Now;
        await RunForAsync(0.2);

        await AssertPromiseAsync(until);
    }

    private Task<ImportReport[]> ImportAsync(IEnumerable<long> times, Func<long, double> valueAt)
    {
        IEnumerable<string> lines = times.Select(time => Invariant($"{Micros.ToIso(time)},{valueAt(time)}\n"));
        string file = Folder.Write("export.csv", $"time,{Plc.NameOf(0)}\n{string.Concat(lines)}");
        return Task.WhenAll(ConfigsOf(Databases).Select(config =>
            new Importer(config.Database, config.Timeout, new Unobserved()).RunAsync(file, new RecordingOptions(), default)));
    }

    private sealed class Unobserved : IImportObserver
    {
        public Action<long> Begin(string title, long total, string unit) => _ => { };

        public void Warn(string warning) => Assert.Fail(warning);
    }
}

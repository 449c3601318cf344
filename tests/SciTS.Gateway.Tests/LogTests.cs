using System.Collections.Concurrent;
using System.Text;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Time.Testing;
using SciTS.Gateway.Logging;

namespace SciTS.Gateway.Tests;

[Trait("Suite", "Fast")]
public sealed class LogTests
{
    [Fact]
    public void A_lasting_fault_is_repeated_every_five_minutes_and_no_text_forges_a_line()
    {
        var clock = new FakeTimeProvider(new DateTimeOffset(2026, 1, 1, 0, 0, 0, TimeSpan.Zero));
        List<string> lines = [];
        using var logs = new ThrottledLog(lines.Add, clock);
        ILogger log = logs.CreateLogger("plc");
        for (int minute = 0; minute <= 6; minute++)
        {
            log.LogError("{Problem}", "It is\ndown.");
            clock.Advance(TimeSpan.FromMinutes(1));
        }

        Assert.Equal(["2026-01-01T00:00:00Z error: plc: It is down.", "2026-01-01T00:06:00Z error: plc: It is down."], lines);
    }

    [Fact]
    public async Task A_log_that_nobody_reads_holds_up_no_caller_and_counts_what_it_drops()
    {
        using var pipe = new BlockedPipe();
        using var writer = new BackgroundLineWriter(pipe);
        writer.WriteLine("first");
        await pipe.IsBlocking.Task;
        for (int i = 0; i < 10_007; i++)
        {
            writer.WriteLine($"{i}");
        }

        pipe.Opened.SetResult();
        await Eventually.TrueAsync(() => pipe.Lines.Count == 10_002);
        Assert.Equal(
            ["9999", "7 lines of this log were dropped, because nothing was reading it."], pipe.Lines.TakeLast(2));
    }

    private sealed class BlockedPipe : TextWriter
    {
        public TaskCompletionSource IsBlocking { get; } = new(TaskCreationOptions.RunContinuationsAsynchronously);

        public TaskCompletionSource Opened { get; } = new();

        public ConcurrentQueue<string?> Lines { get; } = [];

        public override Encoding Encoding => Encoding.UTF8;

        public override void WriteLine(string? value)
        {
            IsBlocking.TrySetResult();
            Opened.Task.Wait();
            Lines.Enqueue(value);
        }
    }
}

using Microsoft.Extensions.Time.Testing;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Tests;

namespace SciTS.Page.Tests.Support;

/// <summary>One sensor's alarms on a real spool and a fake clock. Times are seconds since the start.</summary>
internal sealed class AlarmRig : IDisposable
{
    public const string Receiver = "shift";

    public static readonly SensorInfo Plate = new(1, "plate", "plant", Unit: "K");

    private readonly long start;
    private AlarmLimits limits;

    public AlarmRig(AlarmLimits limits)
    {
        this.limits = limits;
        start = Clock.Now();
        Spool = new TestSpool(clock: Clock) { Receivers = [Receiver] };
        Spool.Source.Up("");
        Crash();
    }

    public FakeTimeProvider Clock { get; } = new(new DateTimeOffset(2026, 3, 1, 2, 0, 0, TimeSpan.Zero));

    public TestSpool Spool { get; }

    public AlarmList List => Spool.Intake.AlarmList;

    public double Now => SecondsOf(Clock.Now());

    public double SecondsOf(long time) => (double)(time - start) / Micros.Second;

    /// <summary>What was not committed is lost.</summary>
    public void Crash()
    {
        Spool.Restart();
        Watch(limits);
    }

    public void Watch(AlarmLimits changed)
    {
        limits = changed;
        Spool.Intake.Catalog.Announce(Plate);
        Spool.Intake.Watch(Plate, limits, Spool.Source);
    }

    /// <param name="at">By default now.</param>
    public void Send(double value, double? at = null) =>
        Spool.Publish((start + (long)((at ?? Now) * Micros.Second), Plate.Id, value));

    /// <summary>Lets time pass, and then commits.</summary>
    public void Wait(double seconds)
    {
        Clock.Advance(TimeSpan.FromSeconds(seconds));
        Spool.Intake.Commit(checkpoint: false);
    }

    /// <summary>Those that were spooled since the last call, as "time kind text".</summary>
    public string[] Events()
    {
        Wait(0);
        return [.. Spool.Drain().Events.Where(row => EventKinds.IsAboutAlarm(row.Kind))
            .Select(row => FormattableString.Invariant($"{SecondsOf(row.Time):0.#} {row.Kind} {row.Text}"))];
    }

    /// <summary>Takes the waiting notices, as a receiver does.</summary>
    public Notice[] Told()
    {
        Notice[] notices = List.Notices.WaitingFor(Receiver);
        Array.ForEach(notices, notice => List.Notices.MarkTold(Receiver, notice.Number));
        return notices;
    }

    public void Dispose() => Spool.Dispose();
}

using SciTS.Gateway.Delivery;
using SciTS.Gateway.Intake;
using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Health;

/// <summary>
/// Takes snapshots of the gateway's parts. It reads only memory, so a stuck disk or database cannot hold it up.
/// </summary>
internal sealed class StatusCollector(
    string name,
    SpoolFile spool,
    SpoolWriter writer,
    SampleIntake intake,
    IEnumerable<(SourceSettings Settings, SourceStatus Status)> sources,
    IEnumerable<DeliveryLoop> deliveries)
{
    private const string LossProblem = "Rows were dropped in the last five minutes. The ledger and the log say why.";

    private readonly (DeliveryLoop Delivery, RecentLoss Loss)[] databases =
        [.. deliveries.Select(delivery => (delivery, new RecentLoss(spool.Clock)))];

    public GatewayStatus Collect() => new(
        name,
        new SpoolHealth(spool.Obstruction ?? intake.Problem, writer.Bytes, writer.Capacity),
        [.. sources.Select(source => SourceHealth.Of(source.Settings, source.Status))],
        [.. databases.Select(database => HealthOf(database.Delivery, database.Loss))],
        intake.WithAlarms(board => board.Count));

    /// <summary>A database that answers but loses rows is not healthy.</summary>
    private DatabaseHealth HealthOf(DeliveryLoop delivery, RecentLoss loss)
    {
        Ledger? ledger = spool.LedgerOf(delivery.Config.Name);
        bool hasLost = ledger is not null && loss.Observe(ledger.Dropped);
        string? outage = delivery.Outage;
        var health = new DatabaseHealth(
            delivery.Config.Name, delivery.Config.Database.Address, outage ?? delivery.Collision, ledger);
        return hasLost && outage is null ? health with { Problem = LossProblem, ProblemIsLoss = true } : health;
    }
}

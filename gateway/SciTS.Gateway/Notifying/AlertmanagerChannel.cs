using System.Text.Json.Nodes;
using SciTS.Gateway.Alarms;

namespace SciTS.Gateway.Notifying;

/// <summary>Gives Prometheus's Alertmanager each alarm as an alert. Grouping and repeating are left to it.</summary>
internal sealed class AlertmanagerChannel(Destination destination, TimeProvider clock) : IChannel
{
    private const string Route = "/api/v2/alerts";
    private const int AlertsPerRequest = 2_000;

    /// <summary>An alert is sent again every minute, so it outlives a few failures.</summary>
    private const long Life = 5 * Micros.Minute;

    /// <summary>Alertmanager ignores an alert that comes resolved, and by default waits 30 s before it tells anyone.</summary>
    private const long LifeOfUntold = 2 * Micros.Minute;

    private readonly HttpSender sender = new(destination);
    private readonly Uri url = RouteAt(destination.Url);

    public async Task<string?> SendAsync(Message message, CancellationToken cancel)
    {
        HashSet<(long, AlarmCondition)> untold =
            [.. message.Notices.Where(notice => notice.Kind == NoticeKind.Began).Select(notice => notice.Alarm.Key)];
        foreach (Notice[] some in message.Latest.Chunk(AlertsPerRequest))
        {
            JsonArray alerts = [.. some.Select(notice => AlertOf(notice, untold.Contains(notice.Alarm.Key), message))];
            await sender.SendAsync(url, alerts, cancel);
        }

        return null;
    }

    public void Dispose() => sender.Dispose();

    private static Uri RouteAt(Uri server)
    {
        string path = server.AbsolutePath.TrimEnd('/');
        return new UriBuilder(server) { Path = path.EndsWith(Route, StringComparison.Ordinal) ? path : path + Route }.Uri;
    }

    /// <summary>The labels are its identity, so all that may change is an annotation.</summary>
    private JsonObject AlertOf(Notice notice, bool isUntold, Message message)
    {
        ListedAlarm alarm = notice.Alarm;
        long end = notice.Kind switch
        {
            NoticeKind.Test => clock.Now() + LifeOfUntold,
            NoticeKind.Ended => isUntold ? clock.Now() + LifeOfUntold : alarm.Until ?? 0,
            NoticeKind.Shelved => clock.Now(),
            _ => clock.Now() + Life,
        };
        string[] lines =
            [.. Message.Describe(notice.Kind == NoticeKind.Reminder ? notice with { Kind = NoticeKind.Began } : notice)];
        return new JsonObject
        {
            ["labels"] = new JsonObject
            {
                ["alertname"] = "SciTS",
                ["gateway"] = message.Gateway,
                ["sensor"] = alarm.Name,
                ["condition"] = alarm.Condition.ToWord(),
                ["severity"] = alarm.Severity.ToString().ToLowerInvariant(),
            },
            ["annotations"] = new JsonObject { ["summary"] = lines[0], ["description"] = string.Join('\n', lines[1..]) },
            ["startsAt"] = Micros.ToIso(Math.Min(alarm.Since, end)),
            ["endsAt"] = Micros.ToIso(end),
            ["generatorURL"] = message.LinkTo(alarm) ?? "",
        };
    }
}

using System.Text.Json.Nodes;
using SciTS.Gateway.Alarms;

namespace SciTS.Gateway.Notifying;

/// <summary>Posts a message as JSON, for a program or for a chat.</summary>
internal sealed class WebhookChannel(Destination destination, HookFormat format) : IChannel
{
    private readonly HttpSender sender = new(destination);

    public async Task<string?> SendAsync(Message message, CancellationToken cancel)
    {
        JsonObject body = format == HookFormat.Json ? ForProgram(message) : new JsonObject { ["text"] = ForChat(message) };
        await sender.SendAsync(destination.Url, body, cancel);
        return null;
    }

    public void Dispose() => sender.Dispose();

    private static JsonObject ForProgram(Message message)
    {
        return new JsonObject
        {
            ["gateway"] = message.Gateway,
            ["subject"] = message.Subject,
            ["text"] = message.ToPlainText(),
            ["alarms"] = new JsonArray([.. message.Shown.Select(Describe)]),
            ["total"] = message.Latest.Length,
        };

        JsonObject Describe(Notice notice)
        {
            JsonObject alarm = notice.Alarm.ToJson();
            (alarm["news"], alarm["link"]) = (notice.Kind.ToString().ToLowerInvariant(), message.LinkTo(notice.Alarm));
            return alarm;
        }
    }

    private string ForChat(Message message)
    {
        List<string?> lines = [Quote([message.Latest is [_] ? $"[{message.Gateway}]" : message.Subject])];
        foreach (Notice notice in message.Shown)
        {
            lines.Add(Quote(Message.Describe(notice)));
            lines.Add(Link(message.LinkTo(notice.Alarm), notice.Alarm.Plotted is null ? "Open" : "Plot"));
        }

        lines.AddRange([message.Rest, Link(message.ListLink, "All alarms")]);
        return string.Join('\n', lines.OfType<string>());
    }

    /// <summary>Within a block of code, neither chat formats text nor takes @channel for a call.</summary>
    private string Quote(IEnumerable<string> lines)
    {
        string text = string.Join('\n', lines).Replace('`', '\'');

        // Both read <!channel> and <address|words> even there. Mattermost would show Slack's escapes as they are.
        text = format == HookFormat.Slack ? EscapeForSlack(text) : text.Replace('<', '‹');
        return $"```\n{text}\n```";
    }

    private static string EscapeForSlack(string text) => text
        .Replace("&", "&amp;", StringComparison.Ordinal)
        .Replace("<", "&lt;", StringComparison.Ordinal)
        .Replace(">", "&gt;", StringComparison.Ordinal);

    private string? Link(string? address, string words) =>
        address is null ? null
        : format == HookFormat.Slack ? $"<{EscapeForSlack(address)}|{words}>"
        : $"[{words}]({address})";
}

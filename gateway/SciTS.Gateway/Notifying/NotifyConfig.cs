using MimeKit;
using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Sources;

namespace SciTS.Gateway.Notifying;

public enum HookFormat
{
    Json,
    Slack,
    Mattermost,
    Alertmanager,
}

/// <summary>A <c>&lt;Notify&gt;</c> element: who is told of which alarms.</summary>
/// <param name="Name">The spool remembers by it what was sent.</param>
public sealed record NotifyConfig(string Name, Destination Destination)
{
    private const long UsualRepeat = 15 * Micros.Minute;

    /// <summary>Alertmanager forgets an alert that is not sent again.</summary>
    private const long AlertmanagerRepeat = Micros.Minute;

    public HookFormat Format { get; init; }

    public string From { get; init; } = "";

    /// <summary>Addresses with commas between them.</summary>
    public string To { get; init; } = "";

    public Severity LeastSeverity { get; init; }

    public ValueList<string> Sensors { get; init; } = new(["*"]);

    /// <summary>How often unacknowledged alarms are told again. Null for never.</summary>
    public long? Repeat { get; init; } = UsualRepeat;

    internal static NotifyConfig Read(ConfigElement element, string folder)
    {
        var config = new NotifyConfig(
            element.Required("Name", PlainName.Parse, "unnamed"), Destination.Read(element, folder, allowsMail: true))
        {
            Format = element.Optional("Format", Parse.Choice<HookFormat>, HookFormat.Json),
            From = element.Optional("From", ParseSender, ""),
            To = element.Optional("To", ParseAddresses, ""),
            LeastSeverity = element.Optional("Severity", Parse.Choice<Severity>, Severity.Minor),
            Sensors = new(element.Optional("Sensors", Parse.ListOf<string>(Parse.Text), ["*"])),
            Repeat = element.Optional<long?>("Repeat", ParseRepeat, UsualRepeat),
        };
        if (element.IsSound)
        {
            config.ReportMisfits(element);
        }

        return config.Format == HookFormat.Alertmanager ? config with { Repeat = AlertmanagerRepeat } : config;
    }

    internal bool Wants(ListedAlarm alarm) =>
        alarm.Severity >= LeastSeverity && Sensors.Any(pattern => NamePattern.Matches(pattern, alarm.Name));

    internal IChannel OpenChannel(TimeProvider clock) =>
        Destination.IsMail ? new MailChannel(this)
        : Format == HookFormat.Alertmanager ? new AlertmanagerChannel(Destination, clock)
        : new WebhookChannel(Destination, Format);

    private static long? ParseRepeat(string text) =>
        text.Equals("never", StringComparison.OrdinalIgnoreCase) ? null : Parse.Span(Micros.Second, 30 * Micros.Day)(text);

    private static string ParseSender(string text) => InternetAddressList.Parse(ParseAddresses(text)).Count == 1
        ? text
        : throw new FormatException("Give one address.");

    /// <summary>The mail library would pass over what it cannot read, and somebody would then never be told.</summary>
    private static string ParseAddresses(string text) =>
        InternetAddressList.TryParse(text, out InternetAddressList? list)
        && list.Count == text.Count(letter => letter == '@')
        && list.All(address => address is MailboxAddress { Domain.Length: > 0 })
            ? text
            : throw new FormatException("Write addresses such as shift@example.org, with commas between them.");

    private void ReportMisfits(ConfigElement element)
    {
        if (Destination.IsMail && (From == "" || To == ""))
        {
            element.Report("a <Notify> that sends mail needs From and To. Add them.");
        }
        else if (Destination.IsMail && element.Has("Format"))
        {
            element.Report("Format", "It applies to a web hook, and Url is that of a mail server. Remove it.");
        }
        else if (!Destination.IsMail && From + To != "")
        {
            element.Report("From and To apply to mail. Remove them, or give a Url such as smtp://mail:587.");
        }
        else if (Format == HookFormat.Alertmanager && element.Has("Repeat"))
        {
            element.Report("Repeat", "Alertmanager repeats by its own repeat_interval. Remove it.");
        }
    }
}

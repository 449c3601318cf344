using System.Globalization;
using SciTS.Gateway.Alarms;

namespace SciTS.Gateway.Notifying;

/// <summary>All the news that one receiver gets at once, and its wording.</summary>
/// <param name="page">The address of the live page, if there is one.</param>
/// <param name="notices">The oldest first.</param>
internal sealed class Message(string gateway, Uri? page, IReadOnlyList<Notice> notices)
{
    /// <summary>With these, a message stays within what chat servers show.</summary>
    private const int MostShown = 10;
    private const int LongestText = 300;

    public string Gateway => gateway;

    public IReadOnlyList<Notice> Notices => notices;

    /// <summary>The last notice of each alarm. An end tells of its beginning too.</summary>
    public Notice[] Latest { get; } = [.. notices.GroupBy(notice => notice.Alarm.Key, (_, same) => same.Last())];

    /// <summary>The most urgent of those.</summary>
    public IEnumerable<Notice> Shown =>
        Latest.OrderByDescending(notice => (notice.Alarm.IsActive, notice.Alarm.Severity)).Take(MostShown);

    public int NotShown => Math.Max(0, Latest.Length - MostShown);

    public string? ListLink => page is null ? null : $"{page.AbsoluteUri}#view=alarms";

    public string Subject => $"[{gateway}] {(Latest is [Notice only] ? Headline(only) : Counts())}";

    /// <summary>What is left to say after the notices that are shown.</summary>
    public string? Rest => NotShown == 0 ? null : string.Create(CultureInfo.InvariantCulture, $"And {NotShown:N0} more.");

    /// <summary>What, where, since when and what to do, each on one line.</summary>
    public static IEnumerable<string> Describe(Notice notice)
    {
        ListedAlarm alarm = notice.Alarm;
        yield return Headline(notice);
        yield return alarm.Until is long end ? $"From {Moment(alarm.Since)} to {Moment(end)}" : $"Since {Moment(alarm.Since)}";
        if (alarm.Shelved is Shelving shelving)
        {
            yield return OneLine($"Shelved by {shelving.User} until {Moment(shelving.Until)}: {shelving.Reason}");
        }
        else if (alarm is { Guidance: string guidance, Until: null })
        {
            yield return OneLine($"Guidance: {guidance}");
        }
    }

    public string? LinkTo(ListedAlarm alarm) => page is null ? null : page.AbsoluteUri + alarm.ToLink();

    public string ToPlainText()
    {
        IEnumerable<IEnumerable<string?>> paragraphs = Shown.Select(notice => Describe(notice).Append(LinkTo(notice.Alarm)));
        string?[] ending = [Rest, ListLink is null ? null : $"All alarms: {ListLink}"];
        return string.Join("\n\n", paragraphs.Append(ending).Select(lines => string.Join('\n', lines.OfType<string>()))).Trim();
    }

    private static string Headline(Notice notice)
    {
        string severity = notice.Alarm.Severity == Severity.Major ? "MAJOR" : "Minor";
        string news = notice.Kind switch
        {
            NoticeKind.Began => $"{severity} alarm",
            NoticeKind.Reminder => $"{severity} alarm, still unacknowledged",
            _ => notice.Kind.ToString(),
        };
        return OneLine($"{news}: {Shorten(notice.Alarm.Where)}: {Shorten(notice.Alarm.Text)}");
    }

    private static string Shorten(string text) => text.Length <= LongestText
        ? text
        : string.Concat(text.EnumerateRunes().Take(LongestText).Select(rune => rune.ToString())) + "…";

    /// <summary>Servers choose names and units, and must not be able to forge a line or a header.</summary>
    private static string OneLine(string text) =>
        string.Concat(text.ReplaceLineEndings(" ").Select(letter => char.IsControl(letter) ? ' ' : letter));

    private static string Moment(long time) =>
        DateTime.UnixEpoch.AddTicks(time * TimeSpan.TicksPerMicrosecond)
            .ToString("yyyy-MM-dd HH:mm:ss 'UTC'", CultureInfo.InvariantCulture);

    private string Counts()
    {
        int major = Latest.Count(notice => notice.Alarm is { IsActive: true, Severity: Severity.Major });
        (int Count, string What)[] parts =
        [
            (major, "MAJOR"),
            (Latest.Count(notice => notice.Alarm.IsActive) - major, "minor"),
            (Latest.Count(notice => notice.Kind == NoticeKind.Ended), "ended"),
            (Latest.Count(notice => notice.Kind == NoticeKind.Shelved), "shelved"),
        ];
        IEnumerable<string> counts = parts.Where(part => part.Count > 0)
            .Select(part => string.Create(CultureInfo.InvariantCulture, $"{part.Count:N0} {part.What}"));
        string still = Latest.All(notice => notice.Kind == NoticeKind.Reminder) ? ", still unacknowledged" : "";
        return $"Alarms{still}: {string.Join(", ", counts)}";
    }
}

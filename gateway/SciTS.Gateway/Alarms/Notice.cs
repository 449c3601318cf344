namespace SciTS.Gateway.Alarms;

/// <summary>The spool stores the numbers.</summary>
internal enum NoticeKind
{
    Began = 0,
    Ended = 1,
    Shelved = 2,
    Reminder = 3,
    Test = 4,
}

/// <summary>News of one alarm, for those who are to be told.</summary>
/// <param name="Number">Rises with each notice, and is about the time at which it was made.</param>
internal sealed record Notice(long Number, NoticeKind Kind, ListedAlarm Alarm);

namespace SciTS.Gateway.Alarms;

/// <summary>How urgent an alarm is. The spool stores the numbers.</summary>
public enum Severity
{
    Minor = 0,
    Major = 1,
}

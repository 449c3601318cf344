using NodaTime;

namespace SciTS.Archive.Times;

internal static class Instants
{
    public static Instant ToInstant(this long time) => Instant.FromUnixTimeTicks(time * TimeSpan.TicksPerMicrosecond);

    public static long ToMicros(this Instant instant) => instant.ToUnixTimeTicks() / TimeSpan.TicksPerMicrosecond;
}

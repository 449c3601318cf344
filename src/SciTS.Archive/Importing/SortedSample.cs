using System.Runtime.CompilerServices;

namespace SciTS.Archive.Importing;

/// <summary>A recorded sample whose order brings those of one sensor and time together, the file's first in front.</summary>
internal readonly record struct SortedSample(long Time, double Value, int Sensor, int Line) : IComparable<SortedSample>
{
    public bool Repeats(SortedSample other) => Time == other.Time && Sensor == other.Sensor;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int CompareTo(SortedSample other)
    {
        if (Time != other.Time)
        {
            return Time.CompareTo(other.Time);
        }

        return Sensor != other.Sensor ? Sensor.CompareTo(other.Sensor) : Line.CompareTo(other.Line);
    }
}

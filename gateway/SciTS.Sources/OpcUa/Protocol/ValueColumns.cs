namespace SciTS.Sources.OpcUa;

internal enum ValueKind : byte
{
    Number,
    Bad,
    Uncertain,
    Text,
    Array,
    NotFinite,
    BigInteger,
}

/// <param name="Text">Null for a number.</param>
internal readonly record struct Reading(long Time, double Number, string? Text, uint Status, ValueKind Kind, bool TimeFellBack)
{
    /// <summary>Whether values were lost between the sensor's last one and this.</summary>
    public bool FollowsLoss { get; init; }

    public string EventKind => Kind switch
    {
        ValueKind.Bad => EventKinds.Bad,
        ValueKind.Uncertain => EventKinds.Uncertain,
        ValueKind.Array => EventKinds.Array,
        ValueKind.NotFinite => EventKinds.NotFinite,
        ValueKind.BigInteger => EventKinds.BigInteger,
        _ => EventKinds.Text,
    };
}

/// <summary>A batch of values, read in place. Its layout is described in gateway/opcua/client/values.h.</summary>
internal readonly ref struct ValueColumns
{
    private const byte TimeFallback = 0x80;

    private readonly Reply reply;
    private readonly ReadOnlySpan<long> times;
    private readonly ReadOnlySpan<double> numbers;
    private readonly ReadOnlySpan<uint> statuses;
    private readonly ReadOnlySpan<byte> kinds;

    public ValueColumns(Reply reply)
    {
        this.reply = reply;
        int count = reply.Take<int>();
        Received = reply.Take<long>();
        times = reply.TakeColumn<long>(count);
        numbers = reply.TakeColumn<double>(count);
        Handles = reply.TakeColumn<uint>(count);
        statuses = reply.TakeColumn<uint>(count);
        kinds = reply.TakeColumn<byte>(count);
    }

    public long Received { get; }

    public ReadOnlySpan<uint> Handles { get; }

    public static Reading[] TakeAll(Reply reply)
    {
        var values = new ValueColumns(reply);
        var readings = new Reading[values.Handles.Length];
        for (int row = 0; row < readings.Length; row++)
        {
            readings[row] = values.Take(row);
        }

        return readings;
    }

    /// <summary>Every row must be taken once and in order, since the texts follow one another.</summary>
    public Reading Take(int row)
    {
        var kind = (ValueKind)(kinds[row] & ~TimeFallback);
        string? text = kind == ValueKind.Number ? null : reply.TakeText();
        return new Reading(times[row], numbers[row], text, statuses[row], kind, kinds[row] >= TimeFallback);
    }
}

namespace SciTS.Gateway.Spool.Packing;

/// <summary>
/// Packs doubles without losing a bit. Each goes into the column of its form, so that a noisy sensor does not widen its
/// neighbours. The columns are: each value's form; each decimal's places and nudge; and then one for each form.
/// </summary>
internal sealed class ValuePacker(int mostRows)
{
    public const int Columns = 7;

    private const long ShortestLong = 1 << 20;

    private readonly long[] forms = new long[mostRows], places = new long[mostRows], nudges = new long[mostRows];
    private readonly long[] shorts = new long[mostRows], longs = new long[mostRows];
    private readonly long[] singles = new long[mostRows], doubles = new long[mostRows];

    /// <summary>By sensor number. A sensor keeps its resolution, so this mostly saves the search. Reading needs none.</summary>
    private byte[] lastPlaces = [];

    /// <summary>The numbers are stored.</summary>
    private static class Form
    {
        public const long ShortDecimal = 0, LongDecimal = 1, Single = 2, Double = 3;
    }

    /// <param name="sensors">Each row's sensor number, below <paramref name="sensorCount"/>.</param>
    public void Write(ReadOnlySpan<double> values, ReadOnlySpan<long> sensors, int sensorCount, ref Span<byte> target)
    {
        if (lastPlaces.Length < sensorCount)
        {
            Array.Resize(ref lastPlaces, 2 * sensorCount);
        }

        Counts counts = Split(values, sensors);
        PackedColumn.Write(forms.AsSpan(0, values.Length), ref target);
        PackedColumn.Write(places.AsSpan(0, counts.Decimals), ref target);
        PackedColumn.Write(nudges.AsSpan(0, counts.Decimals), ref target);
        PackedColumn.Write(shorts.AsSpan(0, counts.Shorts), ref target);
        PackedColumn.Write(longs.AsSpan(0, counts.Longs), ref target);
        PackedColumn.Write(singles.AsSpan(0, counts.Singles), ref target);
        PackedColumn.Write(doubles.AsSpan(0, counts.Doubles), ref target);
    }

    public void Read(Span<double> values, ref ReadOnlySpan<byte> source)
    {
        Span<long> found = forms.AsSpan(0, values.Length);
        PackedColumn.Read(found, ref source);
        var counts = new Counts(
            found.Count(Form.ShortDecimal), found.Count(Form.LongDecimal), found.Count(Form.Single), found.Count(Form.Double));
        PackedColumn.Read(places.AsSpan(0, counts.Decimals), ref source);
        PackedColumn.Read(nudges.AsSpan(0, counts.Decimals), ref source);
        PackedColumn.Read(shorts.AsSpan(0, counts.Shorts), ref source);
        PackedColumn.Read(longs.AsSpan(0, counts.Longs), ref source);
        PackedColumn.Read(singles.AsSpan(0, counts.Singles), ref source);
        PackedColumn.Read(doubles.AsSpan(0, counts.Doubles), ref source);
        Join(values);
    }

    private static bool IsSingle(double value) =>
        BitConverter.DoubleToInt64Bits((float)value) == BitConverter.DoubleToInt64Bits(value) && !double.IsNaN(value);

    private Counts Split(ReadOnlySpan<double> values, ReadOnlySpan<long> sensors)
    {
        int shortCount = 0, longCount = 0, singleCount = 0, doubleCount = 0;
        for (int i = 0; i < values.Length; i++)
        {
            double value = values[i];
            ref byte last = ref lastPlaces[sensors[i]];
            bool fitsAsBefore = DecimalForm.TryWith(last, value, out DecimalForm form) && Math.Abs(form.Digits) < ShortestLong;
            bool isDecimal = fitsAsBefore || DecimalForm.TryFind(value, out form);
            if (isDecimal && Math.Abs(form.Digits) < ShortestLong)
            {
                last = (byte)form.Places;
                (places[shortCount + longCount], nudges[shortCount + longCount]) = (form.Places, form.Nudge);
                (forms[i], shorts[shortCount++]) = (Form.ShortDecimal, form.Digits);
            }
            else if (IsSingle(value))
            {
                // With the sign in the lowest bit, negative values lie beside positive ones of their size.
                uint bits = uint.RotateLeft(BitConverter.SingleToUInt32Bits((float)value), 1);
                (forms[i], singles[singleCount++]) = (Form.Single, bits);
            }
            else if (isDecimal)
            {
                (places[shortCount + longCount], nudges[shortCount + longCount]) = (form.Places, form.Nudge);
                (forms[i], longs[longCount++]) = (Form.LongDecimal, form.Digits);
            }
            else
            {
                (forms[i], doubles[doubleCount++]) = (Form.Double, BitConverter.DoubleToInt64Bits(value));
            }
        }

        return new Counts(shortCount, longCount, singleCount, doubleCount);
    }

    private void Join(Span<double> values)
    {
        int shortCount = 0, longCount = 0, singleCount = 0, doubleCount = 0;
        for (int i = 0; i < values.Length; i++)
        {
            int decimals = shortCount + longCount;
            values[i] = forms[i] switch
            {
                Form.ShortDecimal => new DecimalForm(shorts[shortCount++], (int)places[decimals], nudges[decimals]).Value,
                Form.LongDecimal => new DecimalForm(longs[longCount++], (int)places[decimals], nudges[decimals]).Value,
                Form.Single => BitConverter.UInt32BitsToSingle(uint.RotateRight((uint)singles[singleCount++], 1)),
                _ => BitConverter.Int64BitsToDouble(doubles[doubleCount++]),
            };
        }
    }

    private readonly record struct Counts(int Shorts, int Longs, int Singles, int Doubles)
    {
        public int Decimals => Shorts + Longs;
    }
}

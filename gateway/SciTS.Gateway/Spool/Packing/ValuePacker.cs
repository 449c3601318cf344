using System.Runtime.CompilerServices;

namespace SciTS.Gateway.Spool.Packing;

/// <summary>
/// Packs doubles without losing a bit. Each goes into the column of its form, so that a noisy sensor does not widen its
/// neighbours. The columns are: each value's form; each decimal's places and nudge; and then one for each form.
/// </summary>
internal sealed class ValuePacker(int mostRows)
{
    public const int Columns = 7;

    private const long ShortestLong = 1 << 20;
    private const byte SendsSingles = 254, SendsDoubles = 255;

    private readonly long[] forms = new long[mostRows], places = new long[mostRows], nudges = new long[mostRows];
    private readonly long[] shorts = new long[mostRows], longs = new long[mostRows];
    private readonly long[] singles = new long[mostRows], doubles = new long[mostRows];

    /// <summary>By sensor number: the places of its last value, or its form. This saves searching. Reading needs none.</summary>
    private byte[] habits = [];

    /// <summary>The numbers are stored.</summary>
    private static class Form
    {
        public const long ShortDecimal = 0, LongDecimal = 1, Single = 2, Double = 3;
    }

    /// <param name="sensors">Each row's sensor number, below <paramref name="sensorCount"/>.</param>
    public void Write(ReadOnlySpan<double> values, ReadOnlySpan<long> sensors, int sensorCount, ref Span<byte> target)
    {
        if (habits.Length < sensorCount)
        {
            Array.Resize(ref habits, 2 * sensorCount);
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

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsSingle(double value) =>
        BitConverter.DoubleToInt64Bits((float)value) == BitConverter.DoubleToInt64Bits(value) && !double.IsNaN(value);

    /// <summary>Tries what suited the sensor's last value before it searches.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static long FormOf(double value, ref byte habit, out DecimalForm number)
    {
        number = default;
        if (habit == SendsSingles && IsSingle(value))
        {
            return Form.Single;
        }

        if (habit < SendsSingles && DecimalForm.TryWith(habit, value, out number))
        {
            // Zeros at the end of a long number suggest that an odd value once set too many places.
            long form = IsShort(number) ? Form.ShortDecimal : Form.LongDecimal;
            if (number.Digits % 100 != 0 || form == Form.ShortDecimal)
            {
                return form;
            }
        }

        bool isDecimal = DecimalForm.TryFind(value, out number);
        if (!(isDecimal && IsShort(number)) && IsSingle(value))
        {
            habit = SendsSingles;
            return Form.Single;
        }

        habit = isDecimal ? (byte)number.Places : SendsDoubles;
        return !isDecimal ? Form.Double : IsShort(number) ? Form.ShortDecimal : Form.LongDecimal;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsShort(DecimalForm number) => (ulong)(number.Digits + ShortestLong) < 2 * ShortestLong;

    private Counts Split(ReadOnlySpan<double> values, ReadOnlySpan<long> sensors)
    {
        int shortCount = 0, longCount = 0, singleCount = 0, doubleCount = 0;
        for (int i = 0; i < values.Length; i++)
        {
            long form = FormOf(values[i], ref habits[sensors[i]], out DecimalForm number);
            forms[i] = form;
            if (form <= Form.LongDecimal)
            {
                // It goes into both columns and counts in one, which spares a branch that the processor cannot predict.
                (places[shortCount + longCount], nudges[shortCount + longCount]) = (number.Places, number.Nudge);
                (shorts[shortCount], longs[longCount]) = (number.Digits, number.Digits);
                (shortCount, longCount) = (shortCount + 1 - (int)form, longCount + (int)form);
            }
            else if (form == Form.Single)
            {
                // With the sign in the lowest bit, negative values lie beside positive ones of their size.
                singles[singleCount++] = uint.RotateLeft(BitConverter.SingleToUInt32Bits((float)values[i]), 1);
            }
            else
            {
                doubles[doubleCount++] = BitConverter.DoubleToInt64Bits(values[i]);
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

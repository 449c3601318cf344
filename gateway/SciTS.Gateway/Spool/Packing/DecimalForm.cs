using System.Runtime.CompilerServices;

namespace SciTS.Gateway.Spool.Packing;

/// <summary>A double as digits / 10^places, which is short for a value that has a sensor's resolution.</summary>
/// <param name="Nudge">
/// What to add to the quotient's bits: -1, 0 or 1. Servers compute 7 * 0.01, and that is the double next to 7 / 100.
/// </param>
internal readonly record struct DecimalForm(long Digits, int Places, long Nudge)
{
    private const int MostDigits = 12;
    private const double TooLarge = 1e12;

    /// <summary>Higher powers of ten are not exact as doubles.</summary>
    private static ReadOnlySpan<double> Powers =>
    [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21,
        1e22,
    ];

    public double Value
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => BitConverter.Int64BitsToDouble(BitConverter.DoubleToInt64Bits(Digits / Powers[Places]) + Nudge);
    }

    /// <returns>Whether the form gives back exactly the value's bits.</returns>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool TryWith(int places, double value, out DecimalForm form)
    {
        double power = Powers[places];
        double scaled = Math.Round(value * power);
        long digits = (long)scaled;
        long nudge = BitConverter.DoubleToInt64Bits(value) - BitConverter.DoubleToInt64Bits(digits / power);
        form = new DecimalForm(digits, places, nudge);
        return (ulong)(nudge + 1) <= 2 && Math.Abs(scaled) < TooLarge;
    }

    /// <summary>Finds the form with the fewest places.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool TryFind(double value, out DecimalForm form)
    {
        // 1233 / 4096 is the logarithm of 2.
        int binaryDigits = (int)((BitConverter.DoubleToInt64Bits(value) >> 52) & 0x7FF) - 1022;
        int wholeDigits = ((binaryDigits * 1233) >> 12) + 1;
        if (!TryWith(Math.Clamp(MostDigits - wholeDigits, 0, Powers.Length - 1), value, out form))
        {
            return false;
        }

        // Both quotients are the double nearest to the same fraction, so the nudge stays.
        (long digits, int places) = (form.Digits, form.Places);
        while (places > 0 && digits % 10 == 0)
        {
            digits /= 10;
            places--;
        }

        form = new DecimalForm(digits, places, form.Nudge);
        return true;
    }
}

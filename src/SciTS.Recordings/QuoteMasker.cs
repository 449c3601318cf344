namespace SciTS.Recordings;

/// <summary>
/// Hides from Sep each quote that does not start or end a quoted cell. Sep takes every quote for one that does, so the
/// inch mark in <c>5" pipe</c> would swallow the lines after it.
/// </summary>
internal sealed class QuoteMasker(TextReader text, char separator) : TextReader
{
    /// <summary>Takes such a quote's place. Unicode sets it aside for a program's own use, so no text holds it.</summary>
    public const char Mask = '\uFFFF';

    private Place place = Place.CellStart;

    private enum Place
    {
        CellStart,
        PlainText,
        WithinQuotes,

        /// <summary>Another quote here makes a doubled one, and the cell goes on.</summary>
        AfterClosingQuote,
    }

    /// <summary>Spares the rows of a file without quotes the search for them.</summary>
    public bool HasSeenQuote { get; private set; }

    public bool IsWithinQuotes => place == Place.WithinQuotes;

    public override int Read(Span<char> buffer)
    {
        int count = text.Read(buffer);
        Span<char> rest = buffer[..count];
        while (rest.IndexOf('"') is >= 0 and int quote)
        {
            HasSeenQuote = true;
            PassOver(rest[..quote]);
            if (place == Place.PlainText)
            {
                rest[quote] = Mask;
            }
            else
            {
                place = IsWithinQuotes ? Place.AfterClosingQuote : Place.WithinQuotes;
            }

            rest = rest[(quote + 1)..];
        }

        PassOver(rest);
        return count;
    }

    private void PassOver(ReadOnlySpan<char> withoutQuotes)
    {
        if (IsWithinQuotes || withoutQuotes.IsEmpty)
        {
            return;
        }

        if (withoutQuotes.TrimEnd(' ') is [.., char last])
        {
            place = last == separator || last is '\r' or '\n' ? Place.CellStart : Place.PlainText;
        }
        else if (place == Place.AfterClosingQuote)
        {
            place = Place.PlainText;
        }
    }
}

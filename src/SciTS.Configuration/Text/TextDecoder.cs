using System.Text;

namespace SciTS.Configuration.Text;

/// <summary>
/// The one place where a file's bytes become text. A byte order mark decides first, and then the encoding that the user
/// named. Other files are UTF-16 if they start as it does, or else UTF-8 whose stray bytes are Windows-1252.
/// </summary>
public sealed class TextDecoder(Encoding? named = null)
{
    /// <summary>Stands for bytes that a named encoding does not have.</summary>
    public const char Undecodable = '\uFFFD';

    private const int BufferSize = 64 * 1024;

    private readonly Windows1252Fallback fallback = new();

    static TextDecoder() => Encoding.RegisterProvider(CodePagesEncodingProvider.Instance);

    /// <summary>Whether any text so far was expected to be UTF-8, and was not.</summary>
    public bool UsedWindows1252 => fallback.WasUsed;

    /// <returns>Null if no encoding has this name.</returns>
    public static Encoding? FindEncoding(string name)
    {
        try
        {
            return Encoding.GetEncoding(name, EncoderFallback.ReplacementFallback, new DecoderReplacementFallback("\uFFFD"));
        }
        catch (Exception error) when (error is ArgumentException or NotSupportedException)
        {
            return null;
        }
    }

    /// <param name="start">The first bytes of <paramref name="bytes"/>.</param>
    public StreamReader Open(Stream bytes, ReadOnlySpan<byte> start)
    {
        Encoding encoding = named ?? start switch
        {
            [not 0, 0, ..] => Encoding.Unicode,
            [0, not 0, ..] => Encoding.BigEndianUnicode,
            _ => Encoding.GetEncoding("utf-8", EncoderFallback.ReplacementFallback, fallback),
        };
        return new StreamReader(bytes, encoding, detectEncodingFromByteOrderMarks: true, BufferSize);
    }

    public string Decode(byte[] bytes)
    {
        using StreamReader text = Open(new MemoryStream(bytes), bytes);
        return text.ReadToEnd();
    }
}

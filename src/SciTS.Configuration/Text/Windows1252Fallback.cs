using System.Text;

namespace SciTS.Configuration.Text;

/// <summary>Reads bytes that are not UTF-8 as Windows-1252, since a stream's first accent may come at its very end.</summary>
internal sealed class Windows1252Fallback : DecoderFallback
{
    public static Encoding Encoding { get; } = CodePagesEncodingProvider.Instance.GetEncoding(1252)!;

    public bool WasUsed { get; private set; }

    /// <summary>The longest start of a UTF-8 sequence that can turn out to be none.</summary>
    public override int MaxCharCount => 3;

    public override DecoderFallbackBuffer CreateFallbackBuffer() => new Letters(this);

    private sealed class Letters(Windows1252Fallback owner) : DecoderFallbackBuffer
    {
        private string letters = "";
        private int next;

        public override int Remaining => letters.Length - next;

        public override bool Fallback(byte[] bytesUnknown, int index)
        {
            (letters, next) = (Encoding.GetString(bytesUnknown), 0);
            owner.WasUsed = true;
            return true;
        }

        public override char GetNextChar() => Remaining > 0 ? letters[next++] : '\0';

        public override bool MovePrevious()
        {
            if (next == 0)
            {
                return false;
            }

            next--;
            return true;
        }
    }
}

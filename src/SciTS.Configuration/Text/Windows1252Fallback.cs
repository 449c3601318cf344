using System.Text;

namespace SciTS.Configuration.Text;

/// <summary>Reads bytes that are not UTF-8 as Windows-1252, since a stream's first accent may come at its very end.</summary>
internal sealed class Windows1252Fallback : DecoderFallback
{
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
            (letters, next) = (TextFile.Windows1252.GetString(bytesUnknown), 0);
            return owner.WasUsed = true;
        }

        public override char GetNextChar() => Remaining > 0 ? letters[next++] : '\0';

        public override bool MovePrevious()
        {
            bool moves = next > 0;
            next -= moves ? 1 : 0;
            return moves;
        }
    }
}

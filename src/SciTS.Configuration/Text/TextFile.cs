using System.Text;
using System.Text.Unicode;

namespace SciTS.Configuration.Text;

/// <summary>Reads a whole file in whichever encoding its editor chose.</summary>
public static class TextFile
{
    internal static Encoding Windows1252 { get; } = CodePagesEncodingProvider.Instance.GetEncoding(1252)!;

    public static string Read(string path, int maxMegabytes)
    {
        byte[] bytes = ReadBytes(path, maxMegabytes);
        Encoding guess = GuessUtf16(bytes) ?? (Utf8.IsValid(bytes) ? Encoding.UTF8 : Windows1252);
        using var reader = new StreamReader(new MemoryStream(bytes), guess, detectEncodingFromByteOrderMarks: true);
        return reader.ReadToEnd();
    }

    /// <summary>For a file without a byte order mark.</summary>
    internal static Encoding? GuessUtf16(ReadOnlySpan<byte> start) => start switch
    {
        [not 0, 0, ..] => Encoding.Unicode,
        [0, not 0, ..] => Encoding.BigEndianUnicode,
        _ => null,
    };

    /// <summary>Also opens a file that a spreadsheet or a logger holds open.</summary>
    internal static FileStream Open(string path)
    {
        if (Directory.Exists(path))
        {
            throw new BadInputException($"{path}: this is a folder. Name a file.");
        }

        try
        {
            return new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite, bufferSize: 0);
        }
        catch (Exception error) when (error is FileNotFoundException or DirectoryNotFoundException or ArgumentException)
        {
            throw new BadInputException($"{path}: there is no such file. Check the name and the current folder.");
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            throw new BadInputException($"{path}: the file cannot be read. {error.Message}");
        }
    }

    private static byte[] ReadBytes(string path, int maxMegabytes)
    {
        // A pipe has no length to check beforehand.
        using FileStream file = Open(path);
        using var content = new MemoryStream();
        byte[] chunk = new byte[64 * 1024];
        while (file.Read(chunk) is > 0 and int count)
        {
            content.Write(chunk, 0, count);
            if (content.Length > maxMegabytes * 1_000_000L)
            {
                throw new BadInputException($"{path}: the file is larger than the limit of {maxMegabytes} MB. Is it the right one?");
            }
        }

        return content.ToArray();
    }
}

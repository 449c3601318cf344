using System.Text;
using System.Text.Unicode;

namespace SciTS.Common.Text;

/// <summary>Reads a whole file in whichever encoding its editor chose.</summary>
public static class TextFile
{
    private static readonly Encoding Windows1252 = CodePagesEncodingProvider.Instance.GetEncoding(1252)!;

    public static string Read(string path, int maxMegabytes)
    {
        byte[] bytes = ReadBytes(path, maxMegabytes);
        using var reader = new StreamReader(new MemoryStream(bytes), GuessEncoding(bytes), detectEncodingFromByteOrderMarks: true);
        return reader.ReadToEnd();
    }

    private static Encoding GuessEncoding(ReadOnlySpan<byte> bytes) => bytes switch
    {
        [not 0, 0, ..] => Encoding.Unicode,
        [0, not 0, ..] => Encoding.BigEndianUnicode,
        _ => Utf8.IsValid(bytes) ? Encoding.UTF8 : Windows1252,
    };

    private static byte[] ReadBytes(string path, int maxMegabytes)
    {
        if (Directory.Exists(path))
        {
            throw new BadInputException($"{path}: this is a folder. Name a file.");
        }

        try
        {
            // A pipe has no length to check beforehand.
            using FileStream file = File.OpenRead(path);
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
        catch (Exception error) when (error is FileNotFoundException or DirectoryNotFoundException or ArgumentException)
        {
            throw new BadInputException($"{path}: there is no such file. Check the name and the current folder.");
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            throw new BadInputException($"{path}: the file cannot be read. {error.Message}");
        }
    }
}

namespace SciTS.Configuration.Text;

/// <summary>Opens the files that users name, and says what is wrong when that fails.</summary>
public static class TextFile
{
    public static string Read(string path, int maxMegabytes) => new TextDecoder().Decode(ReadBytes(path, maxMegabytes));

    /// <summary>Also opens a file that a spreadsheet or a logger holds open.</summary>
    public static FileStream Open(string path)
    {
        if (Directory.Exists(path))
        {
            throw new BadInputException($"{path}: this is a folder. Name a file.");
        }

        try
        {
            return new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite, bufferSize: 0);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
        {
            throw Explain(path, error);
        }
    }

    internal static byte[] ReadBytes(string path, int maxMegabytes)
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
                throw new BadInputException(
                    $"{path}: the file is larger than the limit of {maxMegabytes} MB. Is it the right one?");
            }
        }

        return content.ToArray();
    }

    private static BadInputException Explain(string path, Exception error)
    {
        // The system's own message repeats the path.
        string shown = Secrets.HideInPath(path);
        if (shown != path && !File.Exists(path))
        {
            return new BadInputException($"{shown}: there is no such file. This looks like an address; name a file here.");
        }

        return error is FileNotFoundException or DirectoryNotFoundException or ArgumentException
            ? new BadInputException($"{path}: there is no such file. Check the name and the current folder.")
            : new BadInputException($"{path}: the file cannot be read. {error.Message}");
    }
}

using Microsoft.Win32.SafeHandles;

namespace SciTS.Recordings;

/// <summary>A private file in the temporary folder, which leaves nothing behind even if the process is killed.</summary>
public sealed class ScratchFile : IDisposable
{
    private readonly FileStream file;
    private readonly SafeFileHandle handle;

    public ScratchFile()
    {
        try
        {
            string path = Path.GetTempFileName();
            FileOptions options = OperatingSystem.IsWindows() ? FileOptions.DeleteOnClose : FileOptions.None;
            file = new FileStream(path, FileMode.Open, FileAccess.ReadWrite, FileShare.None, bufferSize: 0, options);
            handle = file.SafeFileHandle;
            if (!OperatingSystem.IsWindows())
            {
                File.Delete(path);
            }
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            throw Explain(error);
        }
    }

    public long Length { get; private set; }

    public void Append(ReadOnlySpan<byte> bytes)
    {
        try
        {
            RandomAccess.Write(handle, bytes, Length);
            Length += bytes.Length;
        }
        catch (IOException error)
        {
            throw Explain(error);
        }
    }

    /// <summary>Fills <paramref name="bytes"/>, which must not reach past the end.</summary>
    public void Read(long offset, Span<byte> bytes)
    {
        file.Position = offset;
        file.ReadExactly(bytes);
    }

    public void Dispose() => file.Dispose();

    private static IOException Explain(Exception error) => new(
        $"The temporary folder {Path.GetTempPath()} cannot be written; set TMPDIR to one that has room. {error.Message}", error);
}

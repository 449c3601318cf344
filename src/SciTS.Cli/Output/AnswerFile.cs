using SciTS.Archive.Output;
using SciTS.Configuration.Text;

namespace SciTS.Cli.Output;

/// <summary>An answer in a file, which gets its name only once it is whole. Until then an earlier file stays as it is.</summary>
internal sealed class AnswerFile : IAnswerTarget, IDisposable
{
    private readonly string path;
    private readonly string? partial;
    private readonly FileStream stream;

    /// <summary>Opens the file at once, so that a wrong path does not wait for the end of a long query.</summary>
    public AnswerFile(string typed)
    {
        var file = new FileInfo(typed);
        if (Directory.Exists(typed) || file.Directory is not { Exists: true })
        {
            throw new BadInputException($"--out {Secrets.HideInPath(typed)}: Name a file in a folder that exists.");
        }

        path = file.FullName;
        FileStream? existing = file.Exists ? new FileStream(path, FileMode.Open, FileAccess.Write, FileShare.ReadWrite, 0) : null;
        if (existing is not null && (!existing.CanSeek || IsDevice(path)))
        {
            // A pipe or a device must not be replaced.
            stream = existing;
            return;
        }

        existing?.Dispose();
        path = file.LinkTarget is null ? path : file.ResolveLinkTarget(returnFinalTarget: true)!.FullName;
        partial = $"{path}.{Environment.ProcessId}.partial";
        stream = new FileStream(partial, FileMode.Create, FileAccess.Write, FileShare.None, bufferSize: 0);
        if (existing is not null && !OperatingSystem.IsWindows())
        {
            File.SetUnixFileMode(partial, File.GetUnixFileMode(path));
        }
    }

    public Stream Begin(AnswerHead head)
    {
        Messages.Notes(head.Notes);
        return stream;
    }

    public void Commit()
    {
        if (partial is not null)
        {
            stream.Flush(flushToDisk: true);
            stream.Dispose();
            File.Move(partial, path, overwrite: true);
        }
    }

    public void Dispose()
    {
        stream.Dispose();
        if (partial is not null)
        {
            File.Delete(partial);
        }
    }

    private static bool IsDevice(string path) => Path.GetDirectoryName(path) is "/dev" or "/dev/fd";
}

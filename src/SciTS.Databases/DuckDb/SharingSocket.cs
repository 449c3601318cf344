using System.Net.Sockets;
using System.Text;

namespace SciTS.Databases.DuckDb;

/// <summary>The Unix socket beside a DuckDB file, through which the process that has the file open shares it.</summary>
internal sealed class SharingSocket(DuckDbFile file)
{
    /// <summary>What the address of a Unix socket holds on every system.</summary>
    private const int LongestAddress = 100;

    public string Path { get; } =
        (File.Exists(file.Path) ? File.ResolveLinkTarget(file.Path, returnFinalTarget: true)?.FullName ?? file.Path : file.Path)
        + ".sock";

    /// <summary>Null if nobody listens, as after a crash that left the socket behind.</summary>
    public Socket? Connect()
    {
        try
        {
            return File.Exists(Path) ? Open((socket, address) => socket.Connect(address)) : null;
        }
        catch (SocketException error) when (error.SocketErrorCode == SocketError.AccessDenied)
        {
            throw new DatabaseException(
                DatabaseFault.Setup,
                $"The gateway shares {file.Path} only with its own user; run the command as that user, or read through the "
                + "gateway's address, as in --db http://127.0.0.1:9480.",
                error);
        }
        catch (SocketException)
        {
            return null;
        }
    }

    /// <summary>Only this user can connect, since whoever does may change anything in the file.</summary>
    public Socket Listen()
    {
        using Socket? other = Connect();
        if (other is not null || new FileInfo(Path) is { Exists: true, Length: > 0 })
        {
            throw new IOException($"{Path} is in use.");
        }

        File.Delete(Path);
        return Open((socket, address) =>
        {
            socket.Bind(address);
            if (!OperatingSystem.IsWindows())
            {
                File.SetUnixFileMode(Path, UnixFileMode.UserRead | UnixFileMode.UserWrite);
            }

            socket.Listen();
        });
    }

    /// <summary>A path that is too long for an address is reached through a short-lived link to its folder.</summary>
    private Socket Open(Action<Socket, UnixDomainSocketEndPoint> attach)
    {
        DirectoryInfo? detour = Encoding.UTF8.GetByteCount(Path) > LongestAddress ? Directory.CreateTempSubdirectory() : null;
        var socket = new Socket(AddressFamily.Unix, SocketType.Stream, ProtocolType.Unspecified);
        try
        {
            string address = detour is null ? Path : LinkFrom(detour);
            attach(socket, Encoding.UTF8.GetByteCount(address) <= LongestAddress
                ? new UnixDomainSocketEndPoint(address)
                : throw new IOException($"The name of {Path} is too long for a socket."));
            return socket;
        }
        catch
        {
            socket.Dispose();
            throw;
        }
        finally
        {
            // This removes the link, and does not follow it.
            detour?.Delete(recursive: true);
        }
    }

    private string LinkFrom(DirectoryInfo detour)
    {
        string link = System.IO.Path.Combine(detour.FullName, "d");
        Directory.CreateSymbolicLink(link, System.IO.Path.GetDirectoryName(Path)!);
        return System.IO.Path.Combine(link, System.IO.Path.GetFileName(Path));
    }
}

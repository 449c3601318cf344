using Microsoft.Data.Sqlite;
using SciTS.Gateway.Logging;

namespace SciTS.Gateway.Spool;

/// <summary>The spool's folder and its SQLite file: one gateway, one transaction at a time, and repair when it is damaged.</summary>
internal sealed class SpoolFile : IDisposable
{
    private const int DiskFull = 13;

    private readonly FileStream ownership;
    private readonly IReadOnlyList<string> databases;
    private readonly ThrottledLog log;
    private SqliteConnection? connection;

    /// <param name="databases">Those that need a cursor again if a repair loses theirs.</param>
    public SpoolFile(string folder, IReadOnlyList<string> databases, ThrottledLog log)
    {
        Folder = folder;
        this.databases = databases;
        this.log = log;
        ownership = Claim(folder);
    }

    public string Folder { get; }

    private string FilePath => Path.Combine(Folder, "spool.db");

    /// <summary>The system releases the lock when the process ends, however it ends.</summary>
    private static FileStream Claim(string folder)
    {
        const int WouldBlockOnLinux = 11, WouldBlockOnMac = 35, SharingViolationOnWindows = unchecked((int)0x80070020);
        try
        {
            Directory.CreateDirectory(folder);
            return new FileStream(Path.Combine(folder, "lock"), FileMode.OpenOrCreate, FileAccess.ReadWrite, FileShare.None);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            throw new SpoolException(error.HResult is WouldBlockOnLinux or WouldBlockOnMac or SharingViolationOnWindows
                ? $"Another gateway is using the spool {folder}. Stop it, or give this one its own Path in <Spool>."
                : $"The spool {folder} cannot be opened. {error.Message} Give a writable Path in <Spool>.");
        }
    }

    public void Transact(Action<SqliteConnection> work) => Transact(db =>
    {
        work(db);
        return true;
    });

    /// <summary>Runs <paramref name="work"/> wholly or not at all. It runs again if the file had to be repaired.</summary>
    public T Transact<T>(Func<SqliteConnection, T> work)
    {
        lock (ownership)
        {
            try
            {
                try
                {
                    return RunOnce(work);
                }
                catch (SqliteException error) when (error.IsDamage())
                {
                    Close();
                    log.Error("spool", SpoolRepair.Salvage(FilePath, databases));
                    return RunOnce(work);
                }
            }
            catch (SqliteException error)
            {
                // Lets the next transaction reuse the log's space instead of needing more.
                TryToRecover("PRAGMA wal_checkpoint(RESTART)");
                throw new SpoolException(
                    error.SqliteErrorCode == DiskFull
                        ? $"The disk of the spool {Folder} is full. Free some space; what is spooled is safe."
                        : $"The spool {Folder} cannot be written ({error.Message}). Check its disk's space and health.",
                    error);
            }
        }
    }

    public void Dispose()
    {
        lock (ownership)
        {
            Close();
            ownership.Dispose();
        }
    }

    private T RunOnce<T>(Func<SqliteConnection, T> work)
    {
        if (connection is null)
        {
            SpoolRepair.FinishInterrupted(FilePath);
            connection = SpoolSchema.Open(FilePath);
        }

        // Not the driver's transaction: on a full disk SQLite rolls back by itself, which leaves that one unusable.
        connection.Run("BEGIN");
        try
        {
            T result = work(connection);
            connection.Run("COMMIT");
            return result;
        }
        catch
        {
            TryToRecover("ROLLBACK");
            throw;
        }
    }

    private void TryToRecover(string statement)
    {
        try
        {
            connection?.Run(statement);
        }
        catch (SqliteException)
        {
            // The failure that led here is the one to report.
        }
    }

    private void Close()
    {
        connection?.Dispose();
        connection = null;
    }
}

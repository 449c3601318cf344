using Microsoft.Data.Sqlite;
using Microsoft.Extensions.Logging;
using SciTS.Gateway.Findings;

namespace SciTS.Gateway.Spool;

/// <summary>
/// The spool's folder and its SQLite file: one gateway, one transaction at a time, and repair when it is damaged.
/// Its ledgers and its state can be read without waiting for a transaction.
/// </summary>
internal sealed class SpoolFile : IDisposable
{
    /// <summary>A transaction takes milliseconds. One that takes this long is held up by the disk.</summary>
    public static readonly TimeSpan LongestTransaction = TimeSpan.FromSeconds(5);

    private const int DiskFull = 13;
    private const long Idle = long.MinValue;
    private const string BeingRepaired =
        "Its file is damaged, and is being repaired. New rows wait in memory, and then the sources wait.";

    private readonly FileStream ownership;
    private readonly IReadOnlyList<string> databases;
    private SqliteConnection? connection;
    private volatile Dictionary<string, SpooledLedger> ledgers = [];
    private volatile bool isBeingRepaired;
    private long busySince = Idle;

    /// <param name="databases">Those that need a cursor again if a repair loses theirs.</param>
    public SpoolFile(string folder, IReadOnlyList<string> databases, ILoggerFactory logs, TimeProvider clock)
    {
        Folder = folder;
        Log = logs.CreateLogger("spool");
        Clock = clock;
        Findings = new FindingList("spool", Log, clock);
        this.databases = databases;
        ownership = Claim(folder);
    }

    public string Folder { get; }

    public ILogger Log { get; }

    public TimeProvider Clock { get; }

    public FindingList Findings { get; }

    /// <summary>Whether the disk holds up a transaction.</summary>
    public bool IsStuck => !isBeingRepaired && TimeBusy > LongestTransaction;

    /// <summary>What keeps every transaction waiting just now, or null.</summary>
    public string? Obstruction => isBeingRepaired ? BeingRepaired
        : IsStuck ? $"Its disk has not answered for {(long)TimeBusy.TotalSeconds} s. Check the disk of {Folder}."
        : null;

    private TimeSpan TimeBusy => Volatile.Read(ref busySince) is not Idle and long since ? Clock.GetElapsedTime(since) : default;

    private string FilePath => Path.Combine(Folder, "spool.db");

    /// <summary>As of the last transaction. Null before the first.</summary>
    public Ledger? LedgerOf(string database) => ledgers.GetValueOrDefault(database)?.At(Clock.Now());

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
            Volatile.Write(ref busySince, Clock.GetTimestamp());
            try
            {
                return RunOrRepair(work);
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
            finally
            {
                Volatile.Write(ref busySince, Idle);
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

    private T RunOrRepair<T>(Func<SqliteConnection, T> work)
    {
        try
        {
            return RunOnce(work);
        }
        catch (SqliteException error) when (error.IsDamage())
        {
            Repair();
            return RunOnce(work);
        }
    }

    private void Repair()
    {
        isBeingRepaired = true;
        try
        {
            Log.LogError(BeingRepaired);
            Close();
            string outcome = SpoolRepair.Salvage(FilePath, databases, Clock.GetUtcNow());
            Findings.Report("repaired", Level.Lost, outcome);
        }
        finally
        {
            isBeingRepaired = false;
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
            Dictionary<string, SpooledLedger> after = CursorTable.ReadLedgers(connection);
            connection.Run("COMMIT");
            ledgers = after;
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

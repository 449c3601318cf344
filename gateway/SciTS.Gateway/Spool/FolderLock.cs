namespace SciTS.Gateway.Spool;

/// <summary>Keeps a second gateway out of a spool.</summary>
internal static class FolderLock
{
    /// <summary>The system releases the lock when the process ends, however it ends.</summary>
    public static FileStream Claim(string folder)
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
}

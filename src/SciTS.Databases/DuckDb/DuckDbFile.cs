namespace SciTS.Databases.DuckDb;

internal sealed record DuckDbFile(string Path, bool IsTemporary)
{
    private string Folder => System.IO.Path.GetDirectoryName(Path) ?? Path;

    /// <summary>In a folder of its own, which also takes the log and whatever DuckDB spills.</summary>
    public static DuckDbFile Temporary() =>
        new(System.IO.Path.Combine(System.IO.Path.GetTempPath(), $"scits-{Guid.NewGuid():N}", "scits.duckdb"), IsTemporary: true);

    public void PrepareFolder()
    {
        if (IsTemporary)
        {
            Directory.CreateDirectory(Folder);
        }
        else if (!Directory.Exists(Folder))
        {
            throw new DatabaseException(
                DatabaseFault.Setup, $"The folder of the DuckDB file {Path} does not exist; create it first.");
        }
    }

    public void DeleteIfTemporary()
    {
        try
        {
            if (IsTemporary)
            {
                Directory.Delete(Folder, recursive: true);
            }
        }
        catch (IOException)
        {
            // It was never opened, or a cancelled call still holds it. Neither should fail a run.
        }
    }
}

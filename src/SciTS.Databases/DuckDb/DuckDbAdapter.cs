namespace SciTS.Databases.DuckDb;

public sealed class DuckDbAdapter : IDatabaseAdapter
{
    public DatabaseKind Kind => DuckDbDatabase.InFile;

    public IBenchmarkDatabase Resolve(string url, string? baseFolder)
    {
        string rest = url[Kind.Name.Length..];
        if (rest.Length == 0)
        {
            return new DuckDbDatabase(DuckDbFile.Temporary());
        }

        string path = rest.StartsWith("://", StringComparison.Ordinal) ? rest[3..] : rest[1..];
        if (rest[0] != ':' || path is "" or [':', ..] || path.Any(letter => letter == '?' || char.IsControl(letter)))
        {
            throw new BadInputException("Write duckdb:FILE, without options, or just duckdb for a temporary file.");
        }

        string fullPath = Path.GetFullPath(Path.Combine(baseFolder ?? "", path));
        return new DuckDbDatabase(new DuckDbFile(fullPath, IsTemporary: false));
    }
}

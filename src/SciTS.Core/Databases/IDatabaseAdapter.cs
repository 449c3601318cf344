namespace SciTS.Core;

/// <summary>The way into one database's folder, and what is registered to make that database known.</summary>
public interface IDatabaseAdapter
{
    DatabaseKind Kind { get; }

    /// <summary>Reads a URL that starts with the kind's name or alias. It opens nothing.</summary>
    /// <param name="baseFolder">Where a relative file path starts; null means the current folder.</param>
    /// <exception cref="BadInputException">The URL is wrong. The message repeats no secret.</exception>
    IBenchmarkDatabase Resolve(string url, string? baseFolder);
}

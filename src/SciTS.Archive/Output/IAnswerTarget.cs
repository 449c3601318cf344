namespace SciTS.Archive.Output;

public enum OutputFormat
{
    Csv,
    Json,
    Parquet,
}

/// <summary>What is known of an answer before its first row.</summary>
public sealed class AnswerHead(OutputFormat format)
{
    public OutputFormat Format => format;

    /// <summary>What a download is called, without the format's ending.</summary>
    public string FileName { get; set; } = "scits";

    /// <summary>Sentences that whoever asked should read, such as that the answer is coarse.</summary>
    public List<string> Notes { get; } = [];

    /// <summary>The keys that JSON has beside the rows, such as the range.</summary>
    public List<(Column Key, Cell Value)> Facts { get; } = [];
}

/// <summary>Where an answer's bytes go: standard output, a file or an HTTP response.</summary>
public interface IAnswerTarget
{
    /// <summary>Whether its reader has all that it wanted and has gone, as head does.</summary>
    bool IsClosed => false;

    /// <summary>Whether it takes the rows that came before a failure.</summary>
    bool TakesPartialAnswer => false;

    /// <summary>Is called once, when the first bytes are ready. A question that fails sooner leaves no trace.</summary>
    Stream Begin(AnswerHead head);
}

using Microsoft.AspNetCore.Http;
using Microsoft.Net.Http.Headers;
using SciTS.Archive.Output;

namespace SciTS.Web.Api;

/// <summary>An answer as the body of a response. Its notes are headers too, since CSV has no place for them.</summary>
internal sealed class ResponseTarget(HttpResponse response) : IAnswerTarget
{
    private const int MostNotes = 10;

    public Stream Begin(AnswerHead head)
    {
        (string type, string ending, string disposition) = head.Format switch
        {
            OutputFormat.Csv => ("text/csv; charset=utf-8", "csv", "attachment"),
            OutputFormat.Json => ("application/json; charset=utf-8", "json", "inline"),
            _ => ("application/vnd.apache.parquet", "parquet", "attachment"),
        };
        var file = new ContentDispositionHeaderValue(disposition);
        file.SetHttpFileName($"{head.FileName}.{ending}");
        response.ContentType = type;
        response.Headers.ContentDisposition = file.ToString();
        response.Headers[ApiV1.NoteHeader] = new([.. head.Notes.Take(MostNotes).Select(Escape)]);
        return response.Body;
    }

    /// <summary>A header holds only ASCII. Spaces stay, so that it can still be read.</summary>
    private static string Escape(string note) => Uri.EscapeDataString(note)
        .Replace("%20", " ", StringComparison.Ordinal)
        .Replace("%3A", ":", StringComparison.Ordinal);
}

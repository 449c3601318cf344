using System.Collections.Specialized;
using System.Net;
using System.Text;
using System.Web;
using SciTS.Archive.Output;
using SciTS.Archive.Querying;
using SciTS.Configuration.Text;
using SciTS.Web.Api;

namespace SciTS.Cli.Commands;

/// <summary>Passes a question on to a gateway's /api/v1, and its answer back unchanged.</summary>
internal sealed class GatewayClient
{
    public const string TokenVariable = "SCITS_TOKEN";

    private const int LongestRefusal = 8_000;

    /// <summary>Without the token, so that messages can show it.</summary>
    private readonly string address;
    private readonly string? token;
    private readonly string? database;
    private readonly long timeout;

    /// <param name="timeout">How long the gateway may stay silent.</param>
    public GatewayClient(string url, long timeout)
    {
        Uri.TryCreate(url.Trim(), UriKind.Absolute, out Uri? uri);
        string query = uri?.Query.Replace("+", "%2B", StringComparison.Ordinal) ?? "";
        NameValueCollection settings = HttpUtility.ParseQueryString(query);
        bool hasStraySetting = settings.AllKeys.Except(["database", "token"]).Any();

        // An @ after the host is the sign of a token whose own / or # was not escaped.
        if (uri is null || (uri.AbsolutePath + uri.Fragment).Contains('@') || hasStraySetting)
        {
            throw new BadInputException(
                "Write a gateway's address as http://HOST:9480, with ?database=NAME if it has several. "
                + $"Put its token into {TokenVariable}, or percent-encoded into http://:TOKEN@HOST:9480.");
        }

        address = uri.GetComponents(UriComponents.SchemeAndServer | UriComponents.Path, UriFormat.UriEscaped).TrimEnd('/');
        string? inLogin = uri.UserInfo is "" ? null : Uri.UnescapeDataString(uri.UserInfo.Split(':', 2)[^1]);
        token = inLogin ?? settings["token"] ?? Environment.GetEnvironmentVariable(TokenVariable);
        database = settings["database"];
        this.timeout = timeout;
    }

    public static bool IsAddress(string url) => url.Trim().Split(':')[0].ToUpperInvariant() is "HTTP" or "HTTPS";

    public async Task AskAsync(
        QueryRequest request, IReadOnlyDictionary<string, string[]> options, IAnswerTarget target, CancellationToken cancel)
    {
        using var handler = new SocketsHttpHandler { AllowAutoRedirect = false };
        using var http = new HttpClient(handler) { Timeout = Timeout.InfiniteTimeSpan };
        using var silence = CancellationTokenSource.CreateLinkedTokenSource(cancel);
        try
        {
            silence.CancelAfter(Micros.ToTimeSpan(timeout));
            using HttpRequestMessage question = Compose(request.Kind, options);
            using HttpResponseMessage answer =
                await http.SendAsync(question, HttpCompletionOption.ResponseHeadersRead, silence.Token);
            await using Stream body = await answer.Content.ReadAsStreamAsync(silence.Token);
            if (!answer.IsSuccessStatusCode || !answer.Headers.Contains(ApiV1.VersionHeader))
            {
                throw await ExplainAsync(answer, body, silence.Token);
            }

            var head = new AnswerHead(request.Format);
            answer.Headers.TryGetValues(ApiV1.NoteHeader, out IEnumerable<string>? notes);
            head.Notes.AddRange((notes ?? []).Select(Uri.UnescapeDataString));
            await CopyAsync(body, target.Begin(head), target, silence);
        }
        catch (OperationCanceledException) when (!cancel.IsCancellationRequested)
        {
            throw Failure($"sent nothing for {Spans.Format(timeout)}; ask for less, or raise --timeout.");
        }
        catch (HttpRequestException error)
        {
            throw Failure($"does not answer ({error.GetBaseException().Message}). Check the address, and that it runs.");
        }
    }

    private HttpRequestMessage Compose(QueryKind kind, IReadOnlyDictionary<string, string[]> options)
    {
        IEnumerable<string> parameters = options
            .Append(new("database", database is null ? [] : [database]))
            .SelectMany(option => option.Value.Select(value => $"{option.Key}={Uri.EscapeDataString(value)}"));
        string url = $"{address}{ApiV1.PathOf(kind)}?{string.Join('&', parameters)}";
        if (url.Length > ApiV1.LongestUrl)
        {
            throw new BadInputException(
                $"A gateway takes a question of up to {ApiV1.LongestUrl} characters. Name the sensors by patterns.");
        }

        var question = new HttpRequestMessage(HttpMethod.Get, url);
        if (token is [_, ..])
        {
            // Unlike Bearer, Basic carries any character.
            question.Headers.Authorization = new("Basic", Convert.ToBase64String(Encoding.UTF8.GetBytes($":{token}")));
        }

        return question;
    }

    private async Task CopyAsync(Stream body, Stream output, IAnswerTarget target, CancellationTokenSource silence)
    {
        byte[] buffer = new byte[64 * 1024];
        while (!target.IsClosed)
        {
            int count = await ReadAsync(body, buffer, silence);
            if (count == 0)
            {
                return;
            }

            await output.WriteAsync(buffer.AsMemory(0, count), silence.Token);
        }
    }

    private async Task<int> ReadAsync(Stream body, byte[] buffer, CancellationTokenSource silence)
    {
        try
        {
            silence.CancelAfter(Micros.ToTimeSpan(timeout));
            int count = await body.ReadAsync(buffer, silence.Token);
            silence.CancelAfter(Timeout.InfiniteTimeSpan);
            return count;
        }
        catch (IOException)
        {
            throw Failure("broke off its answer. It has stopped, its database has failed, or the answer took too long.");
        }
    }

    private async Task<Exception> ExplainAsync(HttpResponseMessage answer, Stream body, CancellationToken cancel)
    {
        if (answer.StatusCode == HttpStatusCode.Unauthorized)
        {
            return Failure(token is [_, ..] ? "refuses the token." : $"wants a token. Put it into {TokenVariable}.");
        }

        if (!answer.Headers.Contains(ApiV1.VersionHeader) && answer.StatusCode != HttpStatusCode.Forbidden)
        {
            return new DatabaseException(
                DatabaseFault.Setup,
                $"{address} answers with HTTP {(int)answer.StatusCode}, and not as a gateway with /api/v1 does. "
                + "A database's URL starts with its kind, such as clickhouse://.");
        }

        byte[] bytes = new byte[LongestRefusal];
        int length = await body.ReadAtLeastAsync(bytes, bytes.Length, throwOnEndOfStream: false, cancel);
        string reason = Encoding.UTF8.GetString(bytes, 0, length).Trim();
        return answer.StatusCode == HttpStatusCode.BadRequest
            ? new BadInputException(reason.Split('\n'))
            : Failure($"says: {reason}");
    }

    private DatabaseException Failure(string what) => new(DatabaseFault.Unavailable, $"The gateway at {address} {what}");
}

using System.Net;
using System.Net.Http.Headers;
using System.Net.Sockets;
using System.Text;
using System.Text.Json;

namespace SciTS.Glances;

/// <summary>Samples a machine through the REST API of Glances 3 or 4. It serves one caller at a time.</summary>
public sealed class GlancesClient : IDisposable
{
    private const int LargestAnswerBytes = 2_000_000;
    private const string DefaultUser = "glances";

    private static readonly int[] ApiVersions = [4, 3];

    private readonly HttpClient http;
    private string? api;

    /// <param name="url">A login in it is sent as Basic authentication.</param>
    /// <param name="timeout">For each request; three seconds unless given.</param>
    public GlancesClient(Uri url, TimeSpan? timeout = null)
        : this(url, timeout, new SocketsHttpHandler { UseProxy = false, AllowAutoRedirect = false, UseCookies = false })
    {
    }

    internal GlancesClient(Uri url, TimeSpan? timeout, HttpMessageHandler transport)
    {
        Address = url.GetComponents(UriComponents.SchemeAndServer | UriComponents.Path, UriFormat.UriEscaped).TrimEnd('/');
        http = new HttpClient(transport)
        {
            Timeout = timeout ?? TimeSpan.FromSeconds(3),
            MaxResponseContentBufferSize = LargestAnswerBytes,
            DefaultRequestHeaders = { Authorization = LoginOf(url) },
        };
    }

    /// <summary>The URL without its secrets.</summary>
    public string Address { get; }

    /// <summary>Glances measures since it was last asked, so the first sample can span hours, or lack its rates.</summary>
    /// <exception cref="GlancesException">There is no sample now. A later call may succeed.</exception>
    public async Task<SystemSample> SampleAsync(CancellationToken cancel)
    {
        // Plugin by plugin, since "all" would also list every process.
        var cpu = new Plugin(await GetAsync("cpu", cancel));
        long time = Micros.Now;
        var memory = new Plugin(await GetAsync("mem", cancel));
        var swap = new Plugin(await GetAsync("memswap", cancel));
        var disks = new Plugin(await GetAsync("diskio", cancel));
        var network = new Plugin(await GetAsync("network", cancel));
        return SampleBuilder.Build(time, cpu, memory, swap, disks, network) ?? throw Failure("reports neither CPU nor memory");
    }

    /// <summary>One answer of the API as it is, for callers that need more than a sample has.</summary>
    /// <param name="path">Below the API's root, such as "fs" or "processlist/pid/1".</param>
    /// <returns>An undefined element for what this Glances does not have, such as a plugin that is switched off.</returns>
    /// <exception cref="GlancesException">There is no answer now. A later call may succeed.</exception>
    public async Task<JsonElement> GetAsync(string path, CancellationToken cancel)
    {
        try
        {
            api ??= await ProbeAsync(cancel);
            byte[]? json = await FetchAsync($"{api}/{path}", cancel);
            return json is null ? default : ParseJson(json);
        }
        catch (Exception error) when (IsNetworkFailure(error))
        {
            throw Failure(DescribeNetworkFailure(error));
        }
        catch (OperationCanceledException) when (!cancel.IsCancellationRequested)
        {
            throw Failure("did not answer in time");
        }
        catch (JsonException)
        {
            throw Failure("did not answer with JSON; check the port");
        }
    }

    public void Dispose() => http.Dispose();

    /// <summary>HttpClient does not wrap every failure: a reset just after connecting comes as a bare SocketException.</summary>
    private static bool IsNetworkFailure(Exception error) => error is HttpRequestException or SocketException or IOException;

    private static string DescribeNetworkFailure(Exception error) => (error as HttpRequestException)?.HttpRequestError switch
    {
        HttpRequestError.ConfigurationLimitExceeded => "gave an answer that is too large",
        HttpRequestError.SecureConnectionError => "made no trusted TLS connection",
        _ => "cannot be reached; start it with glances -w",
    };

    private static JsonElement ParseJson(byte[] utf8)
    {
        var reader = new Utf8JsonReader(utf8);
        return JsonElement.ParseValue(ref reader);
    }

    private static AuthenticationHeaderValue? LoginOf(Uri url)
    {
        if (url.UserInfo.Length == 0)
        {
            return null;
        }

        string[] parts = url.UserInfo.Split(':', 2);
        string login = Uri.UnescapeDataString($"{(parts[0].Length > 0 ? parts[0] : DefaultUser)}:{parts.ElementAtOrDefault(1)}");
        return new AuthenticationHeaderValue("Basic", Convert.ToBase64String(Encoding.UTF8.GetBytes(login)));
    }

    private async Task<string> ProbeAsync(CancellationToken cancel)
    {
        foreach (string root in ApiVersions.Select(version => $"{Address}/api/{version}"))
        {
            if (await FetchAsync($"{root}/status", cancel) is not null)
            {
                return root;
            }
        }

        throw Failure("serves neither API 3 nor API 4; check the port");
    }

    /// <returns>Null for what this Glances does not have.</returns>
    private async Task<byte[]?> FetchAsync(string url, CancellationToken cancel)
    {
        using HttpResponseMessage response = await http.GetAsync(url, cancel);
        return response.StatusCode switch
        {
            HttpStatusCode.OK => await response.Content.ReadAsByteArrayAsync(cancel),
            HttpStatusCode.NotFound or HttpStatusCode.BadRequest => null,
            HttpStatusCode.Unauthorized or HttpStatusCode.Forbidden =>
                throw Failure("refused the login; write it as http://user:password@host:port"),
            HttpStatusCode status => throw Failure($"answered with HTTP status {(int)status}"),
        };
    }

    private GlancesException Failure(string what)
    {
        // It may come back as another version.
        api = null;
        return new GlancesException($"Glances at {Address} {what}.");
    }
}

using System.Net;
using System.Text.Json;

namespace SciTS.Benchmark.Upstream.Files;

/// <summary>The answers of Glances 3 or 4 as they are, since the original's file has them field by field.</summary>
internal sealed class GlancesApi(Uri url) : IDisposable
{
    private readonly HttpClient http = new(new SocketsHttpHandler
    {
        UseProxy = false,
        AllowAutoRedirect = false,
        PreAuthenticate = true,
        Credentials = url.UserInfo.Split(':', 2).Select(Uri.UnescapeDataString).ToArray() is [string user, string password]
            ? new NetworkCredential(user.Length > 0 ? user : "glances", password)
            : null,
    })
    {
        Timeout = TimeSpan.FromSeconds(5),
        MaxResponseContentBufferSize = 2_000_000,
    };

    private int? version;

    /// <summary>The URL without its secrets.</summary>
    public string Address { get; } =
        url.GetComponents(UriComponents.SchemeAndServer | UriComponents.Path, UriFormat.UriEscaped).TrimEnd('/');

    /// <returns>An undefined element for what this Glances does not have.</returns>
    public async Task<JsonElement> GetAsync(string path)
    {
        version ??= (await GetAsync(4, "mem")).ValueKind == JsonValueKind.Object ? 4
            : (await GetAsync(3, "mem")).ValueKind == JsonValueKind.Object ? 3
            : throw new HttpRequestException("It serves neither API 3 nor API 4.");
        return await GetAsync(version.Value, path);
    }

    public void Dispose() => http.Dispose();

    private async Task<JsonElement> GetAsync(int api, string path)
    {
        using HttpResponseMessage response = await http.GetAsync($"{Address}/api/{api}/{path}");
        return response.StatusCode is HttpStatusCode.NotFound or HttpStatusCode.BadRequest
            ? default
            : JsonSerializer.Deserialize<JsonElement>(await response.EnsureSuccessStatusCode().Content.ReadAsByteArrayAsync());
    }
}

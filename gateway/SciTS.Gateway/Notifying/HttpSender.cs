using System.Net.Http.Headers;
using System.Text;
using System.Text.Json.Nodes;

namespace SciTS.Gateway.Notifying;

/// <summary>Calls a secret address. It quotes no error and no answer, as either may hold that address.</summary>
internal sealed class HttpSender : IDisposable
{
    private readonly HttpClient http;

    public HttpSender(Destination destination)
    {
        // After a redirect, a POST goes on as a GET, whose success would mean nothing.
        var handler = new SocketsHttpHandler
        {
            AllowAutoRedirect = false,
            UseProxy = !destination.Url.IsLoopback,
            PooledConnectionLifetime = TimeSpan.FromMinutes(5),
            SslOptions = { RemoteCertificateValidationCallback = destination.Trusts },
        };
        http = new HttpClient(handler) { Timeout = IChannel.Patience };
        http.DefaultRequestHeaders.UserAgent.ParseAdd("SciTS");
        if (destination.User is string user)
        {
            string login = Convert.ToBase64String(Encoding.UTF8.GetBytes($"{user}:{destination.Password}"));
            http.DefaultRequestHeaders.Authorization = new AuthenticationHeaderValue("Basic", login);
        }
    }

    /// <param name="body">Null makes it a GET.</param>
    public async Task SendAsync(Uri url, JsonNode? body, CancellationToken cancel)
    {
        using var request = new HttpRequestMessage(body is null ? HttpMethod.Get : HttpMethod.Post, url);
        request.Content =
            body is null ? null : new StringContent(body.ToJsonString(), new MediaTypeHeaderValue("application/json"));
        try
        {
            using HttpResponseMessage response = await http.SendAsync(request, HttpCompletionOption.ResponseHeadersRead, cancel);
            if (!response.IsSuccessStatusCode)
            {
                throw new NotifyException(Explain((int)response.StatusCode)) { RetryAfter = response.Headers.RetryAfter?.Delta };
            }
        }
        catch (HttpRequestException error)
        {
            throw new NotifyException(Explain(error.HttpRequestError));
        }
        catch (OperationCanceledException) when (!cancel.IsCancellationRequested)
        {
            throw new NotifyException($"It did not answer within {IChannel.Patience.TotalSeconds} s. Check its server.");
        }
    }

    public void Dispose() => http.Dispose();

    private static string Explain(int status) => $"It answered with HTTP {status}. " + status switch
    {
        < 400 => "Give the address that it redirects to as Url.",
        401 or 403 => "Check Url, User and Password.",
        429 => "It asks for a pause.",
        < 500 => "Check Url and Format.",
        _ => "Check its server.",
    };

    private static string Explain(HttpRequestError error) => error switch
    {
        HttpRequestError.NameResolutionError => "Its host's name is unknown. Check Url.",
        HttpRequestError.ConnectionError => "It cannot be reached. Check Url, and that its server runs.",
        HttpRequestError.SecureConnectionError =>
            "TLS failed. Check that it speaks HTTPS, and give Authority if its certificate is a private one.",
        _ => "It gave no proper answer. Check Url, and its server.",
    };
}

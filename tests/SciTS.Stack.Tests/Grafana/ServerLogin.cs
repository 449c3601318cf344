using System.Net.Http.Headers;
using System.Text;

namespace SciTS.Stack.Tests.Grafana;

internal sealed record ServerLogin(string User, string Password)
{
    /// <summary>Users belong to the whole server, which other tests share.</summary>
    public static ServerLogin NewReader() => new($"grafana_{Guid.NewGuid():N}", "reader");

    public static ServerLogin Of(Uri url) => url.UserInfo.Split(':', 2) is [string user, .. var rest]
        ? new(Uri.UnescapeDataString(user), Uri.UnescapeDataString(string.Concat(rest)))
        : throw new ArgumentException("The URL names no user.", nameof(url));

    public static HttpClient Client(Uri url, ServerLogin login) => new(new SocketsHttpHandler { UseProxy = false })
    {
        BaseAddress = new Uri($"http://{url.Authority}/"),
        DefaultRequestHeaders =
        {
            Authorization = new AuthenticationHeaderValue(
                "Basic", Convert.ToBase64String(Encoding.UTF8.GetBytes($"{login.User}:{login.Password}"))),
        },
    };
}

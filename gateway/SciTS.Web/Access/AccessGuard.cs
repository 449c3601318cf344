using System.Net;
using System.Security.Cryptography;
using System.Text;
using Microsoft.AspNetCore.Http;

namespace SciTS.Web.Access;

/// <summary>Who may ask, and what a browser may do with the answer.</summary>
internal static class AccessGuard
{
    /// <summary>plotly.js styles its charts inline. No script runs but the page's own.</summary>
    private const string ContentPolicy =
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'";

    public static Task GuardAsync(HttpContext context, string? token, RequestDelegate next)
    {
        IHeaderDictionary headers = context.Response.Headers;
        (headers.ContentSecurityPolicy, headers.XContentTypeOptions, headers.CacheControl) =
            (ContentPolicy, "nosniff", "private, no-cache");
        if (token is null)
        {
            // A foreign site can make its own name resolve to loopback, and would then read through its visitor's browser.
            return IsLocal(context.Request.Host.Host) ? next(context) : context.Response.RefuseAsync(
                StatusCodes.Status403Forbidden,
                "Without a Token in <Http>, the gateway answers only to localhost or an IP address.");
        }

        string authorization = context.Request.Headers.Authorization.ToString();
        if (CryptographicOperations.FixedTimeEquals(SecretIn(authorization), Encoding.UTF8.GetBytes(token)))
        {
            return next(context);
        }

        // Basic makes a browser ask for the token, and send it with every request of the page.
        headers.WWWAuthenticate = new(["Bearer", "Basic realm=\"SciTS\", charset=\"UTF-8\""]);
        return context.Response.RefuseAsync(
            StatusCodes.Status401Unauthorized,
            "Give the gateway's token as the password, with any user name, or send it as: Authorization: Bearer TOKEN");
    }

    public static Task RefuseAsync(this HttpResponse response, int status, string reason)
    {
        (response.StatusCode, response.ContentType) = (status, "text/plain; charset=utf-8");
        return response.WriteAsync(reason + "\n");
    }

    private static bool IsLocal(string host) =>
        host is "" || host.Equals("localhost", StringComparison.OrdinalIgnoreCase) || IPAddress.TryParse(host, out _);

    private static ReadOnlySpan<byte> SecretIn(string authorization)
    {
        Span<byte> login = new byte[authorization.Length];
        return authorization.Split(' ', 2) switch
        {
            ["Bearer", var token] => Encoding.UTF8.GetBytes(token),
            ["Basic", var encoded] when Convert.TryFromBase64String(encoded, login, out int length) =>
                login[(login.IndexOf((byte)':') + 1)..length],
            _ => [],
        };
    }
}

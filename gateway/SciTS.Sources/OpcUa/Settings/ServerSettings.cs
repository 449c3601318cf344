using SciTS.Configuration.Text;

namespace SciTS.Sources.OpcUa;

/// <summary>The numbers are OPC UA's.</summary>
public enum SecurityMode
{
    None = 1,
    Sign,
    SignAndEncrypt,
}

/// <summary>From the weakest to the strongest. The deprecated Basic128Rsa15 and Basic256 are left out on purpose.</summary>
public enum SecurityPolicy
{
    Basic256Sha256,
    Aes128Sha256RsaOaep,
    Aes256Sha256RsaPss,
}

/// <summary>How to reach a server and log in.</summary>
/// <param name="Pki">The full path of the folder with our certificate and the trusted ones.</param>
public sealed record ServerSettings(string Endpoint, SecurityMode Security, string Pki)
{
    public const long DefaultTimeout = 10 * Micros.Second;

    /// <summary>Null takes the strongest that the server offers.</summary>
    public SecurityPolicy? Policy { get; init; }

    public UserLogin? User { get; init; }

    public CertificateLogin? UserCertificate { get; init; }

    /// <summary>How long the server may be silent.</summary>
    public TimeSpan Timeout { get; init; } = Micros.ToTimeSpan(DefaultTimeout);

    /// <summary>Stands in for the scits-opcua that would be found.</summary>
    internal string? Program { get; init; }

    public static long ParseTimeout(string text) => Parse.Span(Micros.Second, 10 * Micros.Minute)(text);

    public static string ParseEndpoint(string text)
    {
        if (!Uri.TryCreate(text, UriKind.Absolute, out Uri? url) || url.Scheme != "opc.tcp" || url.Host == "" || url.Port == 0
            || text.Any(c => char.IsControl(c) || char.IsWhiteSpace(c)))
        {
            throw new FormatException("Write an address such as opc.tcp://plc.example.org:4840.");
        }

        return url.UserInfo == ""
            ? url.Scheme + text[url.Scheme.Length..]
            : throw new FormatException("Take the login out of the address, and give the user and the password apart.");
    }
}

/// <param name="AllowPlainText">Whether the password may cross the network unencrypted.</param>
public sealed record UserLogin(string Name, string Password, bool AllowPlainText)
{
    public override string ToString() => Name;
}

public sealed record CertificateLogin(string CertificateFile, string KeyFile);

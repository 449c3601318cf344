namespace SciTS.Sources.OpcUa;

internal enum LoginType
{
    Anonymous,
    UserName,
    Certificate,
}

/// <summary>One way into a server: an endpoint's security with one of its logins.</summary>
/// <param name="LoginPolicy">The policy that protects the login. Empty stands for the channel's.</param>
internal sealed record EndpointOffer(
    SecurityMode Mode, string Policy, byte[] Certificates, LoginType Login, string LoginId, string LoginPolicy)
{
    public const string NoPolicy = PolicyPrefix + "None";

    private const string PolicyPrefix = "http://opcfoundation.org/UA/SecurityPolicy#";
    private const string BinaryTransport = "http://opcfoundation.org/UA-Profile/Transport/uatcp-uasc-uabinary";

    /// <summary>The channel on which servers tell what they offer.</summary>
    public static EndpointOffer Discovery { get; } = new(SecurityMode.None, NoPolicy, [], LoginType.Anonymous, "", "");

    public bool UsesCertificates => Mode != SecurityMode.None || (Login != LoginType.Anonymous && ProtectsLogin);

    public string Security => Mode == SecurityMode.None ? "None" : $"{Mode} ({NameOf(Policy)})";

    private string EffectiveLoginPolicy => LoginPolicy == "" ? Policy : LoginPolicy;

    private bool ProtectsLogin => EffectiveLoginPolicy != NoPolicy;

    private bool ExposesPassword => Login == LoginType.UserName && Mode != SecurityMode.SignAndEncrypt && !ProtectsLogin;

    private bool LoginIsSupported =>
        Login == LoginType.Anonymous || Known(EffectiveLoginPolicy) is not null
        || (Login == LoginType.UserName && !ProtectsLogin);

    public static EndpointOffer[] TakeAll(Reply reply) => [.. reply.TakeEach(TakeEndpoint).SelectMany(offers => offers)];

    /// <summary>The best offer that is exactly what the settings ask for. There is no second choice.</summary>
    public static EndpointOffer Choose(EndpointOffer[] offers, ServerSettings settings)
    {
        EndpointOffer[] secured = [.. offers.Where(offer => offer.Mode == settings.Security && offer.HasPolicy(settings.Policy))];
        if (secured is [])
        {
            string wanted = settings.Policy is null ? $"{settings.Security}" : $"{settings.Security} ({settings.Policy})";
            throw new OpcUaException($"The server does not offer the security {wanted}. It offers "
                + $"{Listed(offers.Select(offer => offer.Security))}. "
                + $"SciTS speaks None, {Listed(Enum.GetNames<SecurityPolicy>())}.");
        }

        LoginType login = settings.User is not null ? LoginType.UserName
            : settings.UserCertificate is not null ? LoginType.Certificate : LoginType.Anonymous;
        EndpointOffer best = secured.Where(offer => offer.Login == login && offer.LoginIsSupported)
            .MaxBy(offer => (!offer.ExposesPassword, Known(offer.Policy), Known(offer.EffectiveLoginPolicy)))
            ?? throw new OpcUaException($"With the security {settings.Security}, the server takes no {login} login that SciTS "
                + $"can give. It takes {Listed(secured.Select(offer => offer.DescribeLogin()))}.");
        if (best.ExposesPassword && settings.User is { AllowPlainText: false })
        {
            throw new OpcUaException("The password would cross the network unencrypted, so it was not sent. Use the security "
                + "SignAndEncrypt, or allow it with AllowPlainTextPassword=\"true\" (--allow-plain-text-password).");
        }

        return login == LoginType.Anonymous ? best with { LoginPolicy = NoPolicy } : best;
    }

    private static EndpointOffer[] TakeEndpoint(Reply reply)
    {
        (string transport, var mode, string policy, byte[] certificates) =
            (reply.TakeText(), reply.Take<SecurityMode>(), reply.TakeText(), reply.TakeBytes());
        EndpointOffer[] offers = reply.TakeEach(
            _ => new EndpointOffer(mode, policy, certificates, reply.Take<LoginType>(), reply.TakeText(), reply.TakeText()));
        // Some PLCs leave the transport empty.
        return transport is "" or BinaryTransport ? offers : [];
    }

    private static string NameOf(string policy) => policy[(policy.LastIndexOf('#') + 1)..].Replace("_", "");

    private static SecurityPolicy? Known(string policy) => policy switch
    {
        PolicyPrefix + "Basic256Sha256" => SecurityPolicy.Basic256Sha256,
        PolicyPrefix + "Aes128_Sha256_RsaOaep" => SecurityPolicy.Aes128Sha256RsaOaep,
        PolicyPrefix + "Aes256_Sha256_RsaPss" => SecurityPolicy.Aes256Sha256RsaPss,
        _ => null,
    };

    private static string Listed(IEnumerable<string> items) => string.Join(", ", items.Distinct().DefaultIfEmpty("nothing"));

    private bool HasPolicy(SecurityPolicy? wanted) =>
        Mode == SecurityMode.None ? Policy == NoPolicy : Known(Policy) is SecurityPolicy known && known == (wanted ?? known);

    private string DescribeLogin() => Login switch
    {
        LoginType.Anonymous => $"{Login}",
        LoginType.UserName or LoginType.Certificate => $"{Login} ({NameOf(EffectiveLoginPolicy)})",
        _ => "IssuedToken",
    };
}

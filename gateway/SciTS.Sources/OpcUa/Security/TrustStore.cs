using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace SciTS.Sources.OpcUa;

/// <summary>The servers, and the authorities, that a user has chosen to trust. It is read anew at each connection.</summary>
public sealed class TrustStore(string pki)
{
    private readonly string servers = Path.Combine(pki, "trusted");
    private readonly string authorities = Path.Combine(pki, "authorities");

    /// <summary>SHA-1, as OPC UA tools show it, or SHA-256; with or without separators.</summary>
    public static string ParseThumbprint(string text) =>
        string.Concat(text.Where(c => c is not (':' or ' '))).ToUpperInvariant() is { Length: 40 or 64 } digits
            && digits.All(char.IsAsciiHexDigit)
            ? digits
            : throw new BadInputException($"{text} is no thumbprint. Write the certificate's SHA-1 or SHA-256, in hexadecimal.");

    /// <summary>Trusts the certificate that the server presents, if it has this thumbprint.</summary>
    /// <returns>What was done.</returns>
    public async Task<string> TrustServerAsync(
        string endpoint, string thumbprint, Action<string> complain, CancellationToken cancel)
    {
        var connector = new Connector(new ServerSettings(endpoint, SecurityMode.None, pki), complain);
        EndpointOffer[] offers = await connector.DiscoverAsync(cancel);
        X509Certificate2[] presented =
            [.. offers.Where(offer => offer.Certificates is not []).Select(offer => Certificates.Split(offer.Certificates)[0])];
        return presented is []
            ? throw new OpcUaException($"{endpoint} has no certificate, so there is nothing to trust.")
            : Keep(Matching(presented, thumbprint, endpoint), servers);
    }

    /// <summary>Trusts a server's certificate from a file, or an authority's, and so all that it has issued.</summary>
    public string TrustFile(string file, string thumbprint, bool isAuthority)
    {
        X509Certificate2 certificate = Matching([Certificates.Load(file)], thumbprint, file);
        bool canIssue = certificate.Extensions.OfType<X509BasicConstraintsExtension>().Any(each => each.CertificateAuthority);
        return isAuthority && !canIssue
            ? throw new BadInputException($"{file} is not an authority's certificate. Leave out --authority to trust one server.")
            : Keep(certificate, isAuthority ? authorities : servers);
    }

    /// <summary>Throws unless the first certificate of the chain may speak for the endpoint.</summary>
    internal void Verify(List<X509Certificate2> chain, string endpoint, Action<string> warn)
    {
        X509Certificate2 server = chain[0];
        if (Load(servers).Any(trusted => trusted.RawDataMemory.Span.SequenceEqual(server.RawDataMemory.Span)))
        {
            // The user chose this very key, and many PLCs never renew theirs.
            if (server.NotAfter < DateTime.Now)
            {
                warn($"The server's certificate expired on {server.NotAfter:yyyy-MM-dd}. It is pinned, so it is used.");
            }
        }
        else if (ObjectionTo(chain, new Uri(endpoint).IdnHost) is string objection)
        {
            throw new OpcUaException(
                $"The server's certificate ({server.Subject}) is not trusted{objection}. "
                + $"Its SHA-1 thumbprint is {server.Thumbprint}. If the server itself shows the same, "
                + $"run: scits trust {Quoted(endpoint)} {server.Thumbprint} --pki {Quoted(pki)}");
        }
    }

    private static X509Certificate2[] Load(string folder) => Directory.Exists(folder)
        ? [.. Directory.EnumerateFiles(folder).Where(file => Path.GetExtension(file) is ".der" or ".pem" or ".crt" or ".cer")
            .Select(Certificates.Load)]
        : [];

    private static X509Certificate2 Matching(X509Certificate2[] candidates, string thumbprint, string place) =>
        Array.Find(candidates, each => thumbprint == each.GetCertHashString(
            thumbprint.Length == 2 * SHA1.HashSizeInBytes ? HashAlgorithmName.SHA1 : HashAlgorithmName.SHA256))
        ?? throw new OpcUaException(
            $"The SHA-1 thumbprint of {place} is {candidates[0].Thumbprint}, not {thumbprint}. Nothing was trusted.");

    private static string Keep(X509Certificate2 certificate, string folder)
    {
        string file = Path.Combine(Directory.CreateDirectory(folder).FullName, certificate.Thumbprint + ".der");
        // A running gateway must never read half a file.
        File.WriteAllBytes(file + ".new", certificate.RawData);
        File.Move(file + ".new", file, overwrite: true);
        return $"Trusted {ServerText.Printable(certificate.Subject)}. To undo it, delete {file}";
    }

    private static string Quoted(string word) =>
        word.All(c => char.IsAsciiLetterOrDigit(c) || "/:._-".Contains(c)) ? word : $"'{word.Replace("'", @"'\''")}'";

    /// <returns>Null if a trusted authority vouches for it. Else what to add to "not trusted", if anything.</returns>
    private string? ObjectionTo(List<X509Certificate2> chain, string host)
    {
        using var builder = new X509Chain();
        builder.ChainPolicy.TrustMode = X509ChainTrustMode.CustomRootTrust;
        builder.ChainPolicy.CustomTrustStore.AddRange(Load(authorities));
        builder.ChainPolicy.ExtraStore.AddRange(chain.Skip(1).ToArray());
        builder.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
        builder.ChainPolicy.DisableCertificateDownloads = true;
        if (builder.ChainPolicy.CustomTrustStore.Count == 0)
        {
            return "";
        }

        if (!builder.Build(chain[0]))
        {
            string faults = string.Join(", ", builder.ChainStatus.Select(each => each.Status));
            return $", and no trusted authority vouches for it ({faults})";
        }

        // Otherwise any machine with a certificate from that authority could pose as this server.
        return chain[0].MatchesHostname(host, allowCommonName: false) ? null : $": an authority issued it, but not for {host}";
    }
}

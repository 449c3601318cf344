using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text;

namespace SciTS.Sources.OpcUa;

/// <summary>The certificate by which servers know this gateway. It is made once, since each must be told to trust it.</summary>
internal static class ClientCertificate
{
    private const string CertificateFile = "certificate.der";
    private const string KeyFile = "key.pem";
    private const int KeyBits = 2048;
    private const int YearsValid = 20;

    public static Identity LoadOrCreate(string pki)
    {
        string folder = Path.Combine(pki, "own");
        if (!Directory.Exists(folder))
        {
            Create(folder);
        }

        return Identity.Load(Path.Combine(folder, CertificateFile), Path.Combine(folder, KeyFile));
    }

    // The folder appears whole or not at all, so a crash or a second gateway cannot leave a certificate with another's key.
    private static void Create(string folder)
    {
        string draft = Directory.CreateDirectory($"{folder}.{Guid.NewGuid():N}").FullName;
        try
        {
            using var key = RSA.Create(KeyBits);
            using X509Certificate2 certificate = SelfSigned(key);
            Write(Path.Combine(draft, KeyFile), Encoding.ASCII.GetBytes(key.ExportPkcs8PrivateKeyPem() + "\n"), secret: true);
            Write(Path.Combine(draft, CertificateFile), certificate.RawData, secret: false);
            Directory.Move(draft, folder);
        }
        catch (IOException)
        {
            Directory.Delete(draft, recursive: true);
            if (!Directory.Exists(folder))
            {
                throw;
            }
        }
    }

    private static X509Certificate2 SelfSigned(RSA key)
    {
        string host = Uri.CheckHostName(Environment.MachineName) == UriHostNameType.Dns ? Environment.MachineName : "localhost";
        var subject = new X500DistinguishedNameBuilder();
        subject.AddCommonName("SciTS");
        subject.AddDomainComponent(host);
        var names = new SubjectAlternativeNameBuilder();
        names.AddUri(new Uri($"urn:{host}:scits"));
        names.AddDnsName(host);

        var request = new CertificateRequest(subject.Build(), key, HashAlgorithmName.SHA256, RSASignaturePadding.Pkcs1);
        var keyId = new X509SubjectKeyIdentifierExtension(request.PublicKey, critical: false);
        // OPC UA asks for all of these, and for the signing of certificates if one is self-signed.
        const X509KeyUsageFlags Usage = X509KeyUsageFlags.DigitalSignature | X509KeyUsageFlags.NonRepudiation
            | X509KeyUsageFlags.KeyEncipherment | X509KeyUsageFlags.DataEncipherment | X509KeyUsageFlags.KeyCertSign;
        Array.ForEach(
            [
                names.Build(),
                keyId,
                X509AuthorityKeyIdentifierExtension.CreateFromSubjectKeyIdentifier(keyId),
                X509BasicConstraintsExtension.CreateForEndEntity(critical: true),
                new X509KeyUsageExtension(Usage, critical: true),
                new X509EnhancedKeyUsageExtension([new Oid("1.3.6.1.5.5.7.3.1"), new Oid("1.3.6.1.5.5.7.3.2")], critical: false),
            ],
            request.CertificateExtensions.Add);
        // A day early, for servers whose clocks are behind.
        return request.CreateSelfSigned(DateTimeOffset.UtcNow.AddDays(-1), DateTimeOffset.UtcNow.AddYears(YearsValid));
    }

    private static void Write(string path, byte[] bytes, bool secret)
    {
        var options = new FileStreamOptions { Mode = FileMode.CreateNew, Access = FileAccess.Write };
        if (secret && !OperatingSystem.IsWindows())
        {
            options.UnixCreateMode = UnixFileMode.UserRead | UnixFileMode.UserWrite;
        }

        using var file = new FileStream(path, options);
        file.Write(bytes);
        file.Flush(flushToDisk: true);
    }
}

using System.Net;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace SciTS.Testing;

/// <summary>A certificate as OPC UA wants it, in a folder: certificate.pem, with its issuer attached, and key.pem.</summary>
public sealed class TestCertificate
{
    private readonly X509Certificate2 certificate;

    /// <param name="issuer">Null makes it self-signed.</param>
    public TestCertificate(string folder, TestCertificate? issuer = null, bool isAuthority = false, string address = "127.0.0.1")
    {
        using var key = RSA.Create(2048);
        var request =
            new CertificateRequest($"CN={Path.GetFileName(folder)}", key, HashAlgorithmName.SHA256, RSASignaturePadding.Pkcs1);
        var names = new SubjectAlternativeNameBuilder();
        names.AddUri(new Uri("urn:scits:test:server"));
        names.AddIpAddress(IPAddress.Parse(address));
        const X509KeyUsageFlags Usage = X509KeyUsageFlags.DigitalSignature | X509KeyUsageFlags.NonRepudiation
            | X509KeyUsageFlags.KeyEncipherment | X509KeyUsageFlags.DataEncipherment | X509KeyUsageFlags.KeyCertSign;
        var keyId = new X509SubjectKeyIdentifierExtension(request.PublicKey, critical: false);
        request.CertificateExtensions.Add(names.Build());
        request.CertificateExtensions.Add(keyId);
        request.CertificateExtensions.Add(new X509KeyUsageExtension(Usage, critical: true));
        request.CertificateExtensions.Add(new X509BasicConstraintsExtension(isAuthority, false, 0, critical: true));
        request.CertificateExtensions.Add(issuer is null
            ? X509AuthorityKeyIdentifierExtension.CreateFromSubjectKeyIdentifier(keyId)
            : X509AuthorityKeyIdentifierExtension.CreateFromCertificate(issuer.certificate, true, false));
        DateTimeOffset now = DateTimeOffset.UtcNow;
        certificate = issuer is null
            ? request.CreateSelfSigned(now.AddDays(-2), now.AddYears(2))
            : request.Create(issuer.certificate, now.AddDays(-1), now.AddYears(1), [1, .. RandomNumberGenerator.GetBytes(8)]);

        Directory.CreateDirectory(folder);
        (File, KeyFile) = (Path.Combine(folder, "certificate.pem"), Path.Combine(folder, "key.pem"));
        System.IO.File.WriteAllText(File, $"{certificate.ExportCertificatePem()}\n{issuer?.certificate.ExportCertificatePem()}");
        System.IO.File.WriteAllText(KeyFile, key.ExportPkcs8PrivateKeyPem());
    }

    public string File { get; }

    public string KeyFile { get; }

    public string Thumbprint => certificate.Thumbprint;

    /// <summary>Has the gateway with this Pki folder trust it, as <c>scits trust</c> would.</summary>
    public void TrustIn(string pki) => System.IO.File.WriteAllBytes(
        Path.Combine(Directory.CreateDirectory(Path.Combine(pki, "trusted")).FullName, Thumbprint + ".der"), certificate.RawData);
}

using System.Formats.Asn1;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text;

namespace SciTS.Sources.OpcUa;

/// <summary>A certificate and its private key, both in DER.</summary>
internal sealed record Identity(string File, X509Certificate2 Certificate, byte[] Key)
{
    public static Identity Load(string certificateFile, string keyFile)
    {
        X509Certificate2 certificate = Certificates.Load(certificateFile);
        using var key = RSA.Create();
        Certificates.Reading(keyFile, "an RSA private key without a password, in PEM or DER", bytes => Import(key, bytes));
        using RSA? publicKey = certificate.GetRSAPublicKey();
        return publicKey is not null && publicKey.ExportRSAPublicKey().SequenceEqual(key.ExportRSAPublicKey())
            ? new Identity(certificateFile, certificate, key.ExportPkcs8PrivateKey())
            : throw new OpcUaException($"{keyFile} is not the key of {certificateFile}.");
    }

    private static byte[] Import(RSA key, byte[] bytes)
    {
        if (Encoding.Latin1.GetString(bytes) is var text && PemEncoding.TryFind(text, out _))
        {
            key.ImportFromPem(text);
        }
        else
        {
            try
            {
                key.ImportPkcs8PrivateKey(bytes, out _);
            }
            catch (CryptographicException)
            {
                key.ImportRSAPrivateKey(bytes, out _);
            }
        }

        // This fails if the file held only a public key.
        return key.ExportPkcs8PrivateKey();
    }
}

internal static class Certificates
{
    private const string AlternativeNames = "2.5.29.17";
    private static readonly Asn1Tag UriName = new(TagClass.ContextSpecific, 6);

    public static X509Certificate2 Load(string file) =>
        Reading(file, "a certificate in PEM or DER", bytes =>
            bytes is [] ? throw new CryptographicException() : new X509Certificate2(bytes));

    /// <summary>A server sends its own certificate first, and may attach its issuers'.</summary>
    public static List<X509Certificate2> Split(ReadOnlySpan<byte> chain)
    {
        var certificates = new List<X509Certificate2>();
        try
        {
            do
            {
                AsnDecoder.ReadEncodedValue(chain, AsnEncodingRules.BER, out _, out _, out int length);
                certificates.Add(new X509Certificate2(chain[..length]));
                chain = chain[length..];
            }
            while (!chain.IsEmpty);
        }
        catch (Exception error) when (error is AsnContentException or CryptographicException)
        {
            throw new OpcUaException("The server's certificate is missing or damaged.");
        }

        return certificates;
    }

    public static string? ApplicationUriOf(X509Certificate2 certificate)
    {
        if (certificate.Extensions[AlternativeNames] is not X509Extension extension)
        {
            return null;
        }

        AsnReader names = new AsnReader(extension.RawData, AsnEncodingRules.BER).ReadSequence();
        while (names.HasData && names.PeekTag() != UriName)
        {
            names.ReadEncodedValue();
        }

        return names.HasData ? names.ReadCharacterString(UniversalTagNumber.IA5String, UriName) : null;
    }

    public static T Reading<T>(string file, string expected, Func<byte[], T> parse)
    {
        try
        {
            return parse(File.ReadAllBytes(file));
        }
        catch (Exception error) when (error is CryptographicException or ArgumentException)
        {
            throw new OpcUaException($"{file} is not {expected}.");
        }
    }
}

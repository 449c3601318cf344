using System.Security;
using System.Security.Cryptography.X509Certificates;

namespace SciTS.OpcUa.Tests;

public sealed class SecurityTests : SourceTest
{
    private const string Encrypted = "Security='SignAndEncrypt'";

    private static readonly string Login = $"User='ada' Password='{SecurityElement.Escape(Plant.Password)}'";

    private string OwnCertificate => Path.Combine(Pki, "own", "certificate.der");

    [Theory]
    [InlineData("Security='Sign' SecurityPolicy='Basic256Sha256'", "Sign (Basic256Sha256)")]
    [InlineData("Security='SignAndEncrypt' SecurityPolicy='Aes128_Sha256_RsaOaep'", "SignAndEncrypt (Aes128Sha256RsaOaep)")]
    [InlineData("Security='SignAndEncrypt'", "SignAndEncrypt (Aes256Sha256RsaPss)")]
    public async Task It_uses_the_security_that_is_asked_for(string attributes, string used)
    {
        Start((await StartTrustedPlantAsync("--secure-only", "--user", "ada")).Endpoint, attributes: $"{attributes} {Login}");
        await FreshValuesAsync();

        AssertNothingMissing();
        Assert.Contains($"with the security {used}.", Outlet.Log);
        Assert.DoesNotContain(Plant.Password, Outlet.Log + File.ReadAllText($"/proc/{Children[^1]}/cmdline"));
    }

    [Fact]
    public async Task There_is_no_fall_back_to_None()
    {
        Start((await StartPlantAsync(Load)).Endpoint, attributes: Encrypted);
        await UntilAsync(() => Children.Length > 2);

        Assert.StartsWith("The server does not offer the security SignAndEncrypt. It offers None.", Status.Problem);
        Assert.Empty(Outlet.Catalog);
    }

    [Fact]
    public async Task A_password_crosses_the_network_in_plain_text_only_if_that_is_allowed()
    {
        Plant plant = await StartPlantAsync([.. Load, "--user", "ada"]);
        Assert.Contains("so it was not sent", (await CheckAsync(plant.Endpoint, attributes: $"Security='None' {Login}")).Message);
        Assert.Contains("It takes UserName (None).", (await CheckAsync(plant.Endpoint)).Message);
        Assert.True(
            (await CheckAsync(plant.Endpoint, attributes: $"Security='None' {Login} AllowPlainTextPassword='true'")).Passed);
    }

    [Fact]
    public async Task A_wrong_password_is_named_as_such()
    {
        Plant plant = await StartTrustedPlantAsync("--user", "ada");
        SourceCheck check = await CheckAsync(plant.Endpoint, attributes: $"{Encrypted} User='ada' Password='guess'");
        Assert.Equal("The server refused the login (BadUserAccessDenied). Check the user ada and the password.", check.Message);
    }

    [Fact]
    public async Task An_unknown_server_is_refused_until_the_printed_command_is_run_and_again_when_its_certificate_changes()
    {
        var certificate = new TestCertificate(Folder.PathOf("server"));
        Plant plant = await StartPlantAsync(Secured(certificate));
        Start(plant.Endpoint, attributes: Encrypted);
        await LogsAsync($"Its SHA-1 thumbprint is {certificate.Thumbprint}");
        Assert.Empty(Outlet.Catalog);

        using var trust = ChildProcess.Scits("/", Status.Problem!.Split("run: scits ")[1].Split(' '), ("SCITS_BIN", Folder.Path));
        Assert.StartsWith("Trusted CN=server", (await trust.FinishAsync()).Expect(0).Output);
        await FreshValuesAsync();

        var another = new TestCertificate(Folder.PathOf("another"));
        await plant.RestartAsync(Secured(another));
        await LogsAsync($"Its SHA-1 thumbprint is {another.Thumbprint}");
    }

    [Fact]
    public async Task A_server_that_refuses_our_certificate_is_explained_and_the_certificate_is_kept()
    {
        string accepted = Directory.CreateDirectory(Folder.PathOf("accepted")).FullName;
        Plant plant = await StartTrustedPlantAsync("--trust", accepted);
        string refusal = (await CheckAsync(plant.Endpoint, attributes: Encrypted)).Message;
        string thumbprint = new X509Certificate2(OwnCertificate).Thumbprint;
        Assert.Contains($"Have it trust {OwnCertificate}, whose SHA-1 thumbprint is {thumbprint}", refusal);
        Assert.Equal(
            UnixFileMode.UserRead | UnixFileMode.UserWrite, new FileInfo(Path.Combine(Pki, "own", "key.pem")).UnixFileMode);

        File.Copy(OwnCertificate, Path.Combine(accepted, "gateway.der"));
        Assert.StartsWith("Found 4 sensors", (await CheckAsync(plant.Endpoint, attributes: Encrypted)).Message);

        var user = new TestCertificate(Folder.PathOf("user"));
        string login = $"{Encrypted} UserCertificate='user/certificate.pem' UserKey='user/key.pem'";
        Assert.Contains(
            $"Have it trust the user's certificate, {user.File}", (await CheckAsync(plant.Endpoint, attributes: login)).Message);
        File.Copy(user.File, Path.Combine(accepted, "user.pem"));
        Assert.StartsWith("Found 4 sensors", (await CheckAsync(plant.Endpoint, attributes: login)).Message);
    }

    [Theory]
    [InlineData(true, "127.0.0.1", null)]
    [InlineData(true, "127.0.0.2", "an authority issued it, but not for 127.0.0.1")]
    [InlineData(false, "127.0.0.1", "no trusted authority vouches for it")]
    public void An_authority_vouches_only_for_its_own_certificates_and_their_hosts(
        bool isIssuer, string address, string? objection)
    {
        var issuer = new TestCertificate(Folder.PathOf("issuer"), isAuthority: true);
        var other = new TestCertificate(Folder.PathOf("other"), isAuthority: true);
        var server = new TestCertificate(Folder.PathOf("server"), issuer, address: address);
        var store = new TrustStore(Pki);
        store.TrustFile((isIssuer ? issuer : other).File, (isIssuer ? issuer : other).Thumbprint, isAuthority: true);
        // Trusting a certificate as a server's does not make it an authority.
        issuer.TrustIn(Pki);

        Exception? refusal = Record.Exception(
            () => store.Verify([Certificates.Load(server.File), Certificates.Load(issuer.File)], Loopback(4840), Assert.Fail));
        Assert.Contains(objection ?? "trusted", refusal?.Message ?? "trusted");
        Assert.Equal(objection is null, refusal is null);
    }

    [Fact]
    public async Task Gateways_that_start_together_share_one_certificate()
    {
        Identity[] made =
            await Task.WhenAll(Enumerable.Range(0, 4).Select(_ => Task.Run(() => ClientCertificate.LoadOrCreate(Pki))));
        Assert.Single(made.DistinctBy(identity => identity.Certificate.Thumbprint));
        Assert.Single(Directory.GetFileSystemEntries(Pki));
    }

    [Fact]
    public async Task A_damaged_or_foreign_key_is_named_and_never_replaced()
    {
        Plant plant = await StartTrustedPlantAsync();
        string thumbprint = ClientCertificate.LoadOrCreate(Pki).Certificate.Thumbprint, key = Path.Combine(Pki, "own", "key.pem");
        File.WriteAllText(key, "damaged");
        Assert.StartsWith($"{key} is not an RSA private key", (await CheckAsync(plant.Endpoint, attributes: Encrypted)).Message);
        File.Copy(Folder.PathOf("server/key.pem"), key, overwrite: true);
        Assert.StartsWith($"{key} is not the key of", (await CheckAsync(plant.Endpoint, attributes: Encrypted)).Message);
        Assert.Equal(thumbprint, new X509Certificate2(OwnCertificate).Thumbprint);
    }

    private static string[] Secured(TestCertificate certificate) =>
        [.. Load, "--certificate", certificate.File, "--key", certificate.KeyFile];

    private Task<Plant> StartTrustedPlantAsync(params string[] options)
    {
        var certificate = new TestCertificate(Folder.PathOf("server"));
        certificate.TrustIn(Pki);
        return StartPlantAsync([.. Secured(certificate), .. options]);
    }
}

using System.Formats.Asn1;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace SciTS.Sources.OpcUa;

/// <summary>Opens sessions with one server, each in a new child, and explains why when it cannot.</summary>
/// <param name="warn">Gets warnings, and whatever a child prints.</param>
internal sealed class Connector(ServerSettings settings, Action<string> warn)
{
    private const double SessionMilliseconds = 60_000;

    /// <summary>Our last session. If its connection broke, it still takes up one of the server's few places.</summary>
    private (string Token, byte[] Nonce)? leftover;

    /// <summary>The session that <see cref="leftover"/> belongs to, if it came into use.</summary>
    private Session? last;

    // The child gives up after the timeout, and it should be the one to say why.
    private TimeSpan Patience => 2 * settings.Timeout + TimeSpan.FromSeconds(1);

    public async Task<EndpointOffer[]> DiscoverAsync(CancellationToken cancel)
    {
        await using Child child = await StartChildAsync(cancel);
        return await DiscoverAsync(child, cancel);
    }

    public Task<Session> ConnectAsync(string sessionName, CancellationToken cancel) => ConnectAsync(sessionName, null, cancel);

    /// <param name="interrupted">The last session, if it is to go on. It is returned if the server still has it.</param>
    public async Task<Session> ConnectAsync(string sessionName, Session? interrupted, CancellationToken cancel)
    {
        Child child = await StartChildAsync(cancel);
        try
        {
            EndpointOffer offer = EndpointOffer.Choose(await DiscoverAsync(child, cancel), settings);
            (Request open, Identity? own) = Prepare(offer);
            try
            {
                if (await TakeOverLeftoverAsync(child, open, cancel) && interrupted is not null && interrupted == last)
                {
                    interrupted.Child = child;
                    return interrupted;
                }

                // This closes the session that was taken over.
                (await child.CallAsync("OpenSecureChannel", open, Patience, cancel)).Dispose();
                using Reply login = await LoginAsync(child, sessionName, ("", []), cancel);
                leftover = (login.TakeText(), login.TakeBytes());
                last = null;
            }
            catch (RefusalException refusal)
            {
                throw new OpcUaException(Explain(refusal, offer, own));
            }

            var session = new Session(child, settings.Timeout, offer.Security);
            await session.ReadLimitsAsync(cancel).WaitAsync(Patience, cancel);
            last = session;
            return session;
        }
        catch (Exception error)
        {
            await child.DisposeAsync();
            if (error is TimeoutException)
            {
                throw new OpcUaException("The server opened a session, and then stopped answering.");
            }

            throw;
        }
    }

    private Task<Child> StartChildAsync(CancellationToken cancel) =>
        Child.StartAsync(settings.Program ?? ChildProgram.Find(), warn, cancel);

    private async Task<EndpointOffer[]> DiscoverAsync(Child child, CancellationToken cancel)
    {
        try
        {
            (await child.CallAsync("OpenSecureChannel", Prepare(EndpointOffer.Discovery).Open, Patience, cancel)).Dispose();
            var request = new Request(ChildCommand.Endpoints).Put(settings.Endpoint);
            using Reply reply = await child.CallAsync("GetEndpoints", request, settings.Timeout, cancel);
            return EndpointOffer.TakeAll(reply);
        }
        catch (RefusalException refusal)
        {
            throw new OpcUaException($"No OPC UA server answers at {settings.Endpoint} ({refusal.Status}). "
                + "Check the host, the port and the network, and that the server runs.");
        }
    }

    /// <returns>False if there is none, or it is gone already.</returns>
    private async Task<bool> TakeOverLeftoverAsync(Child child, Request open, CancellationToken cancel)
    {
        if (leftover is not { } session)
        {
            return false;
        }

        (await child.CallAsync("OpenSecureChannel", open, Patience, cancel)).Dispose();
        try
        {
            using Reply login = await LoginAsync(child, "", session, cancel);
            leftover = (login.TakeText(), login.TakeBytes());
            return true;
        }
        catch (RefusalException)
        {
            return false;
        }
    }

    /// <param name="old">The session to take over. An empty token creates one.</param>
    private Task<Reply> LoginAsync(Child child, string name, (string Token, byte[] Nonce) old, CancellationToken cancel)
    {
        Request request = new Request(ChildCommand.Login).Put(name).Put(SessionMilliseconds).Put(old.Token).Put(old.Nonce);
        return child.CallAsync("the login", request, Patience, cancel);
    }

    private (Request Open, Identity? Own) Prepare(EndpointOffer offer)
    {
        try
        {
            Identity? own = offer.UsesCertificates ? ClientCertificate.LoadOrCreate(settings.Pki) : null;
            Request open = new Request(ChildCommand.Open).Put((int)settings.Timeout.TotalMilliseconds)
                .Put(settings.Endpoint).Put(offer.Mode).Put(offer.Policy).Put(own is null ? [] : TrustedCertificateOf(offer))
                .Put(offer.Login).Put(offer.LoginId).Put(offer.LoginPolicy)
                .Put(own is null ? "urn:scits" : UriOf(own)).Put(own?.Certificate.RawData ?? []).Put(own?.Key ?? []);
            return (PutUser(open, offer.Login), own);
        }
        catch (Exception error) when (error is (IOException and not OpcUaException)
            or UnauthorizedAccessException or CryptographicException or AsnContentException)
        {
            throw new OpcUaException($"A certificate cannot be used: {error.Message}");
        }
    }

    private static string UriOf(Identity own) => Certificates.ApplicationUriOf(own.Certificate)
        ?? throw new OpcUaException($"{own.File} has no URI among its alternative names, which OPC UA needs.");

    private byte[] TrustedCertificateOf(EndpointOffer offer)
    {
        List<X509Certificate2> chain = Certificates.Split(offer.Certificates);
        new TrustStore(settings.Pki).Verify(chain, settings.Endpoint, warn);
        return chain[0].RawData;
    }

    private Request PutUser(Request open, LoginType login)
    {
        if (login == LoginType.Certificate)
        {
            var user = Identity.Load(settings.UserCertificate!.CertificateFile, settings.UserCertificate.KeyFile);
            return open.Put(user.Certificate.RawData).Put(user.Key);
        }

        return login == LoginType.UserName ? open.Put(settings.User!.Name).Put(settings.User.Password) : open.Put("").Put("");
    }

    private string Explain(RefusalException refusal, EndpointOffer offer, Identity? own) => refusal.Status.Name switch
    {
        "BadUserAccessDenied" or "BadIdentityTokenRejected" or "BadIdentityTokenInvalid" or "BadUserSignatureInvalid" =>
            $"The server refused the login ({refusal.Status}). " + offer.Login switch
            {
                LoginType.UserName => $"Check the user {settings.User!.Name} and the password.",
                LoginType.Certificate => $"Have it trust the user's certificate, {settings.UserCertificate!.CertificateFile}.",
                _ => "It needs a user.",
            },
        "BadTooManySessions" => $"The server has no free session ({refusal.Status}). Close another client, or raise its limit.",
        // It has just answered without security. Servers keep quiet about why they hang up on a certificate.
        not "BadTimeout" when own is not null && offer.Mode != SecurityMode.None =>
            $"The server refused the secure connection ({refusal.Status}), "
            + "most likely because it does not trust our certificate. "
            + $"Have it trust {own.File}, whose SHA-1 thumbprint is {own.Certificate.Thumbprint}, and check the clocks of both.",
        _ => refusal.Message,
    };
}

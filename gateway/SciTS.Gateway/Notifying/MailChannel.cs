using System.Net;
using System.Net.Sockets;
using MailKit;
using MailKit.Net.Smtp;
using MailKit.Security;
using MimeKit;

namespace SciTS.Gateway.Notifying;

/// <summary>Sends a message as plain-text mail, over a connection of its own.</summary>
internal sealed class MailChannel(NotifyConfig config) : IChannel
{
    private readonly Destination server = config.Destination;

    /// <summary>A password never travels in the clear.</summary>
    private SecureSocketOptions Security =>
        server.Url.Scheme == "smtps" ? SecureSocketOptions.SslOnConnect
        : server.Login is null ? SecureSocketOptions.StartTlsWhenAvailable
        : SecureSocketOptions.StartTls;

    public async Task<string?> SendAsync(Message message, CancellationToken cancel)
    {
        using var limit = CancellationTokenSource.CreateLinkedTokenSource(cancel);
        limit.CancelAfter(IChannel.Patience);
        try
        {
            return await DeliverAsync(message, limit.Token);
        }
        catch (Exception error) when (!cancel.IsCancellationRequested && Explain(error) is string cause)
        {
            throw new NotifyException(cause);
        }
    }

    public void Dispose()
    {
    }

    private static string? Explain(Exception error) => error switch
    {
        OperationCanceledException => $"The mail server did not answer within {IChannel.Patience.TotalSeconds} s. Check it.",
        SocketException => $"The mail server cannot be reached ({error.Message}). Check Url.",
        SslHandshakeException =>
            "TLS failed. Check the port and the host's name, and give Authority if the certificate is a private one.",
        NotSupportedException => $"{error.Message} A login needs STARTTLS or smtps://. Check the port.",
        AuthenticationException => "The mail server refused the login. Check User and Password.",
        ServiceNotAuthenticatedException => "The mail server wants a login. Add User and Password.",
        CommandException or ProtocolException or IOException => $"The mail server did not take the mail ({error.Message}).",
        _ => null,
    };

    private async Task<string?> DeliverAsync(Message message, CancellationToken cancel)
    {
        using var mail = new MimeMessage { Subject = message.Subject };
        mail.Body = new TextPart("plain") { Text = message.ToPlainText() };
        mail.From.AddRange(InternetAddressList.Parse(config.From));
        mail.To.AddRange(InternetAddressList.Parse(config.To));
        mail.Headers.Add("Auto-Submitted", "auto-generated");

        // A plant's network seldom reaches the lists of revoked certificates.
        using var smtp =
            new ForgivingClient { CheckCertificateRevocation = false, ServerCertificateValidationCallback = server.Trusts };
        await smtp.ConnectAsync(server.Url.IdnHost, Math.Max(0, server.Url.Port), Security, cancel);
        if (server.Login is NetworkCredential login)
        {
            await smtp.AuthenticateAsync(login, cancel);
        }

        await smtp.SendAsync(mail, cancel);
        await smtp.DisconnectAsync(quit: true, cancel);
        return smtp.Refusals is [] ? null : smtp.RefusalText;
    }

    /// <summary>One address that is out of date must not keep the mail from the others.</summary>
    private sealed class ForgivingClient : SmtpClient
    {
        public List<string> Refusals { get; } = [];

        public string RefusalText => $"The mail server refused {string.Join(", ", Refusals)}. Check To.";

        protected override void OnRecipientNotAccepted(MimeMessage message, MailboxAddress mailbox, SmtpResponse response) =>
            Refusals.Add($"{mailbox.Address} ({response.Response})");

        protected override void OnNoRecipientsAccepted(MimeMessage message) => throw new NotifyException(RefusalText);
    }
}

using System.CommandLine;
using SciTS.Cli.Output;
using SciTS.Configuration.Text;
using SciTS.Sources.OpcUa;

namespace SciTS.Cli.Commands;

internal sealed class TrustCommand : Command
{
    private readonly Argument<string> source =
        new("ENDPOINT|FILE") { Description = "The server, or a certificate in PEM or DER." };
    private readonly Argument<string> thumbprint = new("THUMBPRINT") { Description = "The SHA-1 or SHA-256 that it must have." };
    private readonly Flag<string> pki = BrowseCommand.NewPkiFlag();
    private readonly Option<bool> authority =
        new("--authority") { Description = "Trusts every server to which FILE issued a certificate." };

    public TrustCommand()
        : base("trust", "Trust an OPC UA server's certificate, or a certificate authority.")
    {
        Add(source);
        Add(thumbprint);
        Add(pki);
        Add(authority);
        SetAction(async (parsed, cancel) => Console.WriteLine(await TrustAsync(parsed, cancel)));
    }

    private async Task<string> TrustAsync(ParseResult parsed, CancellationToken cancel)
    {
        var store = new TrustStore(pki.ValueIn(parsed));
        string place = parsed.GetRequiredValue(source);
        string expected = TrustStore.ParseThumbprint(parsed.GetRequiredValue(thumbprint));
        if (!place.Contains("://", StringComparison.Ordinal))
        {
            return File.Exists(place)
                ? store.TrustFile(place, expected, parsed.GetValue(authority))
                : throw new BadInputException(
                    $"There is no file {Secrets.HideInPath(place)}. For a server, write opc.tcp://HOST:4840.");
        }

        if (parsed.GetValue(authority))
        {
            throw new BadInputException($"{authority.Name} needs the authority's certificate as a file.");
        }

        return await store.TrustServerAsync(BrowseCommand.Endpoint(place), expected, line => Messages.Warning([line]), cancel);
    }
}

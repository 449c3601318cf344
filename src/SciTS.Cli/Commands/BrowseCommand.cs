using System.CommandLine;
using SciTS.Cli.Output;
using SciTS.Sources.OpcUa;
using Forms = SciTS.Configuration.Text.Parse;

namespace SciTS.Cli.Commands;

internal sealed class BrowseCommand : Command
{
    private static readonly BrowseLimits Usual = new();

    private readonly Argument<string> endpoint = new("ENDPOINT") { Description = "Such as opc.tcp://127.0.0.1:4840." };
    private readonly Flag<PathPattern> path =
        new("--path", "PATH", "What to show; * ** and ? select.", PathPattern.Parse, "Objects");
    private readonly Flag<string> config =
        new("--write-config", "FILE", "Also writes a gateway config that stores it.", FullPath);
    private readonly Flag<SecurityMode> security =
        new("--security", "MODE", "None, Sign or SignAndEncrypt. A login needs it stated.", Forms.Choice<SecurityMode>);

    private readonly Flag<SecurityPolicy> policy =
        new("--security-policy", "NAME", "In place of the strongest that the server offers.", Forms.Choice<SecurityPolicy>);

    private readonly Flag<string> pki = NewPkiFlag();
    private readonly Flag<string> user =
        new("--user", "NAME", $"Its password is ${StartingConfig.PasswordVariable}.", Forms.Text);
    private readonly Option<bool> plainText =
        new("--allow-plain-text-password") { Description = "Even if it cannot be encrypted." };
    private readonly Flag<string> userCertificate =
        new("--user-certificate", "FILE", "Logs in with a certificate.", ExistingFile);
    private readonly Flag<string> userKey = new("--user-key", "FILE", "That certificate's private key.", ExistingFile);
    private readonly Flag<long> timeout =
        new("--timeout", "SPAN", "How long the server may be silent.", ServerSettings.ParseTimeout, "10s");

    private readonly Flag<int> maxDepth =
        new("--max-depth", "N", "Levels below Objects.", Forms.Count(1, BrowseLimits.Deepest), $"{Usual.MaxDepth}");

    private readonly Flag<int> maxSensors =
        new("--max-sensors", "N", "Variables to show.", Forms.Count(1, BrowseLimits.Most), $"{Usual.MaxSensors}");

    public BrowseCommand()
        : base("browse", "Show an OPC UA server's variables, and write a starting config for the gateway.")
    {
        Add(endpoint);
        Array.ForEach<Option>(
            [path, config, security, policy, pki, user, plainText, userCertificate, userKey, timeout, maxDepth, maxSensors], Add);
        SetAction(async (parsed, cancel) => (int)await RunAsync(parsed, cancel));
    }

    public static Flag<string> NewPkiFlag() =>
        new("--pki", "DIR", "The folder of our certificate and the trusted ones.", FullPath, "pki");

    /// <summary>The message does not quote the text, which may hold a password.</summary>
    public static string Endpoint(string text)
    {
        try
        {
            return ServerSettings.ParseEndpoint(text);
        }
        catch (FormatException error)
        {
            throw new BadInputException($"ENDPOINT: {error.Message}");
        }
    }

    private static string FullPath(string text) => Path.GetFullPath(Forms.Text(text));

    private static string ExistingFile(string text) =>
        File.Exists(text) ? FullPath(text) : throw new FormatException("There is no such file.");

    private async Task<ExitCode> RunAsync(ParseResult parsed, CancellationToken cancel)
    {
        ServerSettings server = ServerIn(parsed);
        PathPattern pattern = path.ValueIn(parsed);
        var limits = new BrowseLimits(maxDepth.ValueIn(parsed), maxSensors.ValueIn(parsed));
        string? file = config.IsIn(parsed) ? config.ValueIn(parsed) : null;
        if (file is not null && (Path.Exists(file) || !Directory.Exists(Path.GetDirectoryName(file))))
        {
            throw new BadInputException(
                $"{config.Name} {file}: Name a new file in a folder that exists. Nothing is overwritten.");
        }

        if (!security.IsIn(parsed))
        {
            Messages.Note($"Connecting without security. {security.Name} asks for it.");
        }

        ServerTree tree = await ServerTree.ReadAsync(server, pattern, limits, warning => Messages.Warning([warning]), cancel);
        Messages.Warning(tree.Problems);
        if (tree.Variables is [])
        {
            throw new OpcUaException($"{pattern} matches no variable.");
        }

        TreeView.Print(tree.Variables);
        if (file is not null)
        {
            await using var writer = new StreamWriter(new FileStream(file, FileMode.CreateNew));
            await writer.WriteAsync(StartingConfig.For(server, pattern, limits, tree, Path.GetDirectoryName(file)!));
            Messages.Note($"Wrote {file}. Start it with: scits gateway {file}");
        }

        return ExitCode.Done;
    }

    private ServerSettings ServerIn(ParseResult parsed)
    {
        SecurityMode mode = security.IsIn(parsed) ? security.ValueIn(parsed) : SecurityMode.None;
        string? password = Environment.GetEnvironmentVariable(StartingConfig.PasswordVariable);
        (bool byName, bool byCertificate) = (user.IsIn(parsed), userCertificate.IsIn(parsed));
        (bool IsMade, string Text)[] mistakes =
        [
            ((byName || byCertificate) && !security.IsIn(parsed),
                $"A login needs {security.Name}: SignAndEncrypt, Sign or None."),
            (policy.IsIn(parsed) && mode == SecurityMode.None, $"{policy.Name} needs {security.Name} Sign or SignAndEncrypt."),
            (byName && password is null,
                $"{user.Name} needs its password in {StartingConfig.PasswordVariable}. Export it first."),
            (byName && byCertificate, $"A session has one login. Keep either {user.Name} or {userCertificate.Name}."),
            (byCertificate != userKey.IsIn(parsed), $"{userCertificate.Name} and {userKey.Name} go together."),
        ];
        if (mistakes.Any(mistake => mistake.IsMade))
        {
            throw new BadInputException([.. mistakes.Where(mistake => mistake.IsMade).Select(mistake => mistake.Text)]);
        }

        return new ServerSettings(Endpoint(parsed.GetRequiredValue(endpoint)), mode, pki.ValueIn(parsed))
        {
            Policy = policy.IsIn(parsed) ? policy.ValueIn(parsed) : null,
            User = byName ? new UserLogin(user.ValueIn(parsed), password!, parsed.GetValue(plainText)) : null,
            UserCertificate = byCertificate
                ? new CertificateLogin(userCertificate.ValueIn(parsed), userKey.ValueIn(parsed))
                : null,
            Timeout = Micros.ToTimeSpan(timeout.ValueIn(parsed)),
        };
    }
}

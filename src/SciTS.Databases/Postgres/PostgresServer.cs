using Npgsql;
using SciTS.Configuration.Text;
using SciTS.Databases.Shared;
using SciTS.Databases.Urls;

namespace SciTS.Databases.Postgres;

/// <summary>How to reach a PostgreSQL server, and what its errors mean.</summary>
internal sealed class PostgresServer(ServerUrl url)
{
    public const string SslModeOption = "sslmode";

    private static readonly Dictionary<string, SslMode> SslModes = new(StringComparer.OrdinalIgnoreCase)
    {
        ["disable"] = SslMode.Disable,
        ["allow"] = SslMode.Allow,
        ["prefer"] = SslMode.Prefer,
        ["require"] = SslMode.Require,
        ["verify-ca"] = SslMode.VerifyCA,
        ["verify-full"] = SslMode.VerifyFull,
    };

    public ServerUrl Url => url;

    public string ConnectionString { get; } = new NpgsqlConnectionStringBuilder
    {
        Host = url.Endpoint.Host,
        Port = url.Endpoint.Port,
        Username = url.User.Length > 0 ? url.User : null,
        Password = url.Password.Length > 0 ? url.Password : null,
        Database = url.Database,
        SslMode = SslModeOf(url),
        GssEncryptionMode = GssEncryptionMode.Disable,
        ApplicationName = "scits",
        Pooling = false,
        Timeout = TimeLimit.ConnectSeconds,
        CommandTimeout = 0,
        ReadBufferSize = 64 * 1024,
    }.ConnectionString;

    public DatabaseException Explain(Exception error) => error switch
    {
        PostgresException { SqlState: PostgresErrorCodes.InvalidPassword } => DatabaseErrors.WrongLogin(url),
        PostgresException { SqlState: PostgresErrorCodes.InvalidCatalogName } => new DatabaseException(
            DatabaseFault.Setup,
            $"{url.Server} has no database '{url.Database}'; make it with createdb, or correct the URL.",
            error),
        PostgresException { SqlState: PostgresErrorCodes.TooManyConnections } full =>
            DatabaseErrors.Busy(url, full.MessageText, error),
        PostgresException refusal => DatabaseErrors.Reported(FaultOf(refusal), url.Server, refusal.MessageText, error),
        _ when DatabaseErrors.OfNetwork(url, error) is { } network => network,
        _ when Says(error, "No password has been provided") => DatabaseErrors.WrongLogin(url),
        _ when Says(error, "SSL connection requested") => DatabaseErrors.NoTls(url, error),
        _ when Says(error, "unknown response") || Says(error, "Unknown message code") => DatabaseErrors.WrongKind(url, error),
        InvalidCastException => DatabaseErrors.Reported(DatabaseFault.Refused, url.Server, error.Message, error),
        _ => DatabaseErrors.Broken(url, error),
    };

    private static bool Says(Exception error, string words) => error.Message.Contains(words, StringComparison.Ordinal);

    private static DatabaseFault FaultOf(PostgresException error) => error.SqlState switch
    {
        PostgresErrorCodes.InsufficientPrivilege or PostgresErrorCodes.UndefinedTable
            or PostgresErrorCodes.ReadOnlySqlTransaction or PostgresErrorCodes.InvalidAuthorizationSpecification
            or PostgresErrorCodes.InvalidSchemaName => DatabaseFault.Setup,
        PostgresErrorCodes.QueryCanceled => DatabaseFault.Unavailable,
        _ => error.IsTransient ? DatabaseFault.Unavailable : DatabaseFault.Refused,
    };

    private static SslMode SslModeOf(ServerUrl url)
    {
        if (url.Option(SslModeOption) is not { } name)
        {
            return url.Tls ? SslMode.VerifyFull : SslMode.Prefer;
        }

        if (!SslModes.TryGetValue(name, out SslMode mode))
        {
            throw new BadInputException(
                $"The {url.Kind.Name} URL has an unknown sslmode. {Spelling.Suggest(name, SslModes.Keys)}");
        }

        if (url.Tls && mode != SslMode.VerifyFull)
        {
            throw new BadInputException($"{url.Kind.Name}+tls:// means sslmode=verify-full; remove either +tls or the sslmode.");
        }

        return mode;
    }
}

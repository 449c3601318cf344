using System.Globalization;
using Npgsql;

namespace SciTS.Stack.Tests.Grafana;

internal sealed class PostgresSource(ScratchDatabase database, string role, NpgsqlDataSource server) : DataSource
{
    public override string Dialect => "postgres";

    public override string PluginId => "grafana-postgresql-datasource";

    /// <summary>
    /// Makes the account with the stack's own script, before the tables exist. What psql would do is done here.
    /// </summary>
    public static async Task<DataSource> CreateAsync(ScratchDatabase database)
    {
        var (url, reader) = (new Uri(database.Url), ServerLogin.NewReader());
        IEnumerable<string> statements = File.ReadLines(Repository.PathOf("deploy/stack/postgres.sql"))
            .Where(line => line.Contains("grafana", StringComparison.Ordinal))
            .Select(line => line.Replace("grafana", reader.User, StringComparison.Ordinal)
                .Replace(":'password'", $"'{reader.Password}'", StringComparison.Ordinal));
        await database.ExecuteAsync(string.Join('\n', statements));
        return new PostgresSource(database, reader.User, NpgsqlDataSource.Create(new NpgsqlConnectionStringBuilder
        {
            Host = url.Host,
            Port = url.Port,
            Database = url.Segments[1],
            Username = reader.User,
            Password = reader.Password,
            Timeout = 90,
            CommandTimeout = 90,
        }));
    }

    protected override (string Text, bool IsSeries) Read(JsonNode target) =>
        ((string)target["rawSql"]!, (string?)target["format"] == "time_series");

    protected override string Expand(string macro, Window window) => macro switch
    {
        "$__timeFrom()" => $"'{Micros.ToIso(window.From * 1000)}'",
        "$__timeTo()" => $"'{Micros.ToIso(window.To * 1000)}'",
        "$__interval_ms" => Invariant($"{window.Interval}"),
        _ => throw new NotSupportedException(macro),
    };

    protected override async Task<List<Frame>> RunAsync(string query, bool isSeries)
    {
        await using NpgsqlCommand command = server.CreateCommand(query);
        await using NpgsqlDataReader reader = await command.ExecuteReaderAsync();
        IEnumerable<int> columns = Enumerable.Range(0, reader.FieldCount);
        var table = new Frame("", [.. columns.Select(reader.GetName)], []);
        while (await reader.ReadAsync())
        {
            table.Rows.Add([.. columns.Select(column => reader.GetValue(column) switch
            {
                DBNull => null,
                DateTime time => new DateTimeOffset(time),
                string text => text,
                var number => (object)Convert.ToDouble(number, CultureInfo.InvariantCulture),
            })]);
        }

        return isSeries ? SeriesOf(table) : [table];
    }

    protected override async ValueTask CloseAsync()
    {
        await server.DisposeAsync();
        await database.ExecuteAsync($"DROP OWNED BY {role}; DROP ROLE {role}");
    }
}

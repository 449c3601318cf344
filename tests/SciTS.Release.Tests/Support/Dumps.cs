using System.Net.Http.Headers;
using System.Text;

namespace SciTS.Release.Tests;

/// <summary>Restores what Pinning/servers.sh dumped.</summary>
internal static class Dumps
{
    private static readonly HttpClient Http = new(new SocketsHttpHandler { UseProxy = false });

    /// <param name="database">Empty, and of the kind that <paramref name="name"/> says.</param>
    public static Task RestoreAsync(string release, string name, ScratchDatabase database)
    {
        string dump = Pinned.Fixture(release, $"tables/{name}");
        return name switch
        {
            "duckdb" => Task.Run(() => Pinned.Unpack($"{dump}.gz", database.Url["duckdb:".Length..])),
            "clickhouse" => RestoreClickHouseAsync(new Uri(database.Url), $"{dump}.sql"),
            "clickhouse-cluster" => RestoreShardsAsync(new Uri(database.Url), release),
            "influxdb" => RestoreInfluxAsync(new Uri(database.Url), $"{dump}.lines"),
            _ => database.ExecuteAsync(File.ReadAllText($"{dump}.sql")),
        };
    }

    private static async Task RestoreClickHouseAsync(Uri server, string dump)
    {
        string statements = File.ReadAllText(dump).Replace("{database}", NameIn(server));
        foreach (string statement in statements.Split(";\n", StringSplitOptions.RemoveEmptyEntries))
        {
            await PostAsync(server, "", statement);
        }
    }

    private static async Task RestoreShardsAsync(Uri entry, string release)
    {
        string[] ports = (await PostAsync(
            entry, "", "SELECT port FROM cluster('scits', view(SELECT getServerPort('http_port') AS port)) ORDER BY _shard_num"))
            .Split('\n', StringSplitOptions.RemoveEmptyEntries);
        for (int shard = 1; shard <= ports.Length; shard++)
        {
            var server = new UriBuilder(entry) { Port = int.Parse(ports[shard - 1], provider: null) };
            await RestoreClickHouseAsync(server.Uri, Pinned.Fixture(release, $"tables/clickhouse-shard{shard}.sql"));
        }
    }

    private static Task<string> RestoreInfluxAsync(Uri server, string dump) =>
        PostAsync(server, $"write?db={NameIn(server)}", File.ReadAllText(dump));

    private static string NameIn(Uri server) => server.AbsolutePath.TrimStart('/');

    private static async Task<string> PostAsync(Uri server, string path, string body)
    {
        string login = Convert.ToBase64String(Encoding.UTF8.GetBytes(Uri.UnescapeDataString(server.UserInfo)));
        using var request = new HttpRequestMessage(HttpMethod.Post, $"http://{server.Authority}/{path}");
        request.Headers.Authorization = new AuthenticationHeaderValue("Basic", login);
        request.Content = new StringContent(body);
        using HttpResponseMessage response = await Http.SendAsync(request);
        string answer = await response.Content.ReadAsStringAsync();
        Assert.True(response.IsSuccessStatusCode, answer);
        return answer;
    }
}

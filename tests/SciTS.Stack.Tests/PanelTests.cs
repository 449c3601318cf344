namespace SciTS.Stack.Tests;

/// <summary>The dashboards on what the real chain has stored.</summary>
[Collection(nameof(Chain))]
public sealed class PanelTests(Chain chain)
{
    private const string Lost = "daq.Receiver.Total.LostPackets";
    private const string Temperature = "plant.Cryostat.ColdPlateTemperature";

    [Theory]
    [MemberData(nameof(DataSource.Servers), MemberType = typeof(DataSource))]
    public async Task Every_variable_offers_something_and_every_panel_gets_the_shape_that_it_needs(string server)
    {
        foreach (string file in Directory.GetFiles(Dashboard.FolderOf(chain.Servers.Sources[server])))
        {
            Dashboard dashboard = await OpenAsync(
                server, Path.GetFileNameWithoutExtension(file), ("sensor", Lost), ("other", "daq.Receiver.Total.Packets"));
            await dashboard.ZoomAsync(chain.Start, chain.Troubled);
            Assert.All(dashboard.Options, variable => Assert.True(variable.Value.Length > 0, $"{variable.Key} offers nothing."));

            foreach (JsonNode panel in dashboard.Panels)
            {
                // An alarm has to stand for its table to have a row.
                await dashboard.ZoomAsync(chain.Start, (string?)panel["title"] == "Standing alarms" ? chain.Troubled : chain.End);
                AssertShape(panel, await dashboard.ShowAsync(panel));
            }
        }
    }

    [Theory]
    [MemberData(nameof(DataSource.Servers), MemberType = typeof(DataSource))]
    public async Task The_loss_panels_show_every_lost_packet_under_its_cause_and_only_while_it_was_lost(string server)
    {
        Dashboard daq = await OpenAsync(server, "daq-health");
        Dictionary<string, Point[]> causes = await daq.LinesAsync("Loss by cause");

        Assert.InRange(chain.LostPackets, 1000, 1e6);
        Assert.Equal(8, causes.Count);
        Assert.All(causes, cause => Assert.Equal(cause.Key == "Socket buffer full" ? chain.LostPackets : 0, Sum(cause.Value)));
        Assert.All(
            causes["Socket buffer full"].Where(point => (double?)point.Value > 0),
            point => Assert.InRange(point.Time, chain.Calm - daq.Window.Interval, chain.Troubled));
        Assert.Equal(
            chain.LostPackets,
            Sum((await daq.LinesAsync("Lost packets by receiver"))
                .Single(line => line.Key.StartsWith("daq", StringComparison.Ordinal)).Value));
        Assert.Equal(chain.LostPackets, await daq.NumberAsync("Lost packets"));
        Assert.True(await daq.NumberAsync("Missing events") > 0);
        Assert.Equal(0, await daq.NumberAsync("Invalid packets"));
        Assert.Equal(chain.RefusedRows, await daq.NumberAsync("Dropped rows"));

        foreach ((long from, long to) in new[] { (chain.Start, chain.Calm), (chain.Troubled, chain.End) })
        {
            await daq.ZoomAsync(from, to);
            Assert.Equal(0, await daq.NumberAsync("Lost packets"));
            Assert.Equal(0, await daq.NumberAsync("Missing events"));
        }
    }

    [Theory]
    [MemberData(nameof(DataSource.Servers), MemberType = typeof(DataSource))]
    public async Task The_tiles_count_what_is_wrong_and_show_no_zero_when_nothing_is_heard(string server)
    {
        Dashboard daq = await OpenAsync(server, "daq-health");
        await daq.ZoomAsync(chain.Start, chain.Troubled);
        Assert.True(await daq.NumberAsync("Sources down") >= 1);
        Assert.Equal(1, await daq.NumberAsync("Alarms"));

        await daq.ZoomAsync(chain.End + 3_600_000, chain.End + 3_660_000);
        Assert.Null(await daq.NumberAsync("Sources down"));
        Assert.Null(await daq.NumberAsync("Lost packets"));
    }

    [Theory]
    [MemberData(nameof(DataSource.Servers), MemberType = typeof(DataSource))]
    public async Task The_ledger_balances_for_each_database_and_the_one_that_was_cut_off_lags(string server)
    {
        Dashboard gateway = await OpenAsync(server, "gateway");
        async Task<double> LastAsync(string title, string database) => (await gateway.LinesAsync(title))
            .Where(line => line.Key.Contains(database, StringComparison.Ordinal))
            .Sum(line => (double)line.Value.Last(point => point.Value is not null).Value!);

        await gateway.ZoomAsync(chain.Start, chain.Troubled);
        foreach (string database in chain.Servers.Databases.Keys)
        {
            double[] parts =
                await Task.WhenAll(LastAsync("Stored", database), LastAsync("Waiting", database), LastAsync("Dropped", database));
            Assert.Equal(await LastAsync("Received", database), parts.Sum());
            Assert.Equal(database == "postgres", parts[2] > 0);
        }

        Assert.True(await LastAsync("Lag", "timescale") > 11);
        Assert.True(await LastAsync("Backlog", "timescale") > 100);
        Assert.Equal(0, await LastAsync("Sources", "plant"));
    }

    [Theory]
    [MemberData(nameof(DataSource.Servers), MemberType = typeof(DataSource))]
    public async Task No_line_is_drawn_across_the_time_that_the_plant_was_down(string server)
    {
        Dashboard slow = await OpenAsync(server, "slow-control", ("sensor", Temperature));
        await slow.ZoomAsync(chain.Start, chain.End, interval: 500);
        Point[] mean = (await slow.LinesAsync("${sensor}"))["Mean"];

        Assert.Equal(["K"], slow.Options["sensor_unit"]);
        long middle = (chain.Calm + chain.Troubled) / 2;
        Assert.Null(mean.Last(point => point.Time < middle).Value);
        Assert.Contains(mean, point => point.Time < chain.Calm && point.Value is > 4.1 and < 4.3);
        Assert.Contains(mean, point => point.Time > chain.Mended && point.Value is > 4.1 and < 4.3);
        Assert.Contains("gap", (await slow.ShowAsync("Events")).Single()["kind"]);
    }

    [Theory]
    [MemberData(nameof(DataSource.Servers), MemberType = typeof(DataSource))]
    public async Task An_alarm_is_listed_while_it_stands_and_leaves_a_period_behind(string server)
    {
        Dashboard slow = await OpenAsync(server, "slow-control", ("sensor", Lost));
        Assert.Equal(["alarm", "clear"], (await slow.LinesAsync("Alarm periods"))["High"].Select(point => point.Value));
        Assert.Empty((await slow.ShowAsync("Standing alarms")).SelectMany(frame => frame.Rows));

        await slow.ZoomAsync(chain.Troubled - 1000, chain.Troubled);
        Assert.Equal([Lost], (await slow.ShowAsync("Standing alarms")).Single()["name"]);
    }

    private static double Sum(Point[] line) => line.Sum(point => (double?)point.Value ?? 0);

    private static void AssertShape(JsonNode panel, List<Frame> frames)
    {
        string title = (string)panel["title"]!;
        Assert.True(frames.Count > 0 && frames.TrueForAll(frame => frame.Rows.Count > 0), $"{title} is empty.");
        if ((string?)panel["type"] == "table")
        {
            Assert.Equal(3, frames.Single().Columns.Length);
            Assert.All(
                frames[0].Rows,
                row => Assert.Equal((1, 2), (row.OfType<DateTimeOffset>().Count(), row.OfType<string>().Count())));
            return;
        }

        Assert.True(
            (string?)panel["type"] == "stat" || frames.TrueForAll(frame => frame.TimeColumn >= 0), $"{title} has no time.");
        JsonObject? states = panel["fieldConfig"]!["defaults"]!["mappings"]?[0]!["options"]!.AsObject();
        Dictionary<string, Point[]> lines = Dashboard.LinesOf(frames);
        foreach ((string name, Point[] line) in lines)
        {
            object[] values = [.. line.Select(point => point.Value).OfType<object>()];
            Assert.True(values.Length > 0, $"{title} has only nulls for {name}.");
            Assert.True(
                values.All(value => states?.ContainsKey(Invariant($"{value}")) ?? value is double),
                $"{title} cannot show {name}.");
            Assert.Equal(line.Select(point => point.Time).Order(), line.Select(point => point.Time));
        }

        // Each line that the panel styles or names has to come. Only those of events may be absent.
        ILookup<string?, JsonNode?> matchers = (panel["fieldConfig"]!["overrides"]?.AsArray() ?? [])
            .ToLookup(each => (string?)each!["matcher"]!["id"], each => each!["matcher"]!["options"]);
        string[] named = [.. matchers["byName"].Select(name => (string)name!)];
        Assert.Equal(matchers.Contains("byType"), frames.TrueForAll(frame => frame.Label is not null));
        Assert.True(
            title is "Gaps and bad quality" or "Alarm periods" ? lines.Keys.All(named.Contains) : named.All(lines.ContainsKey),
            $"{title} has {string.Join(", ", lines.Keys)}.");
    }

    private Task<Dashboard> OpenAsync(string server, string name, params (string, string)[] choices) =>
        Dashboard.OpenAsync(chain.Servers.Sources[server], name, new Window(chain.Start, chain.End), choices);
}

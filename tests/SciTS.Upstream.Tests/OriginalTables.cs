namespace SciTS.Upstream.Tests;

/// <summary>Tables with the names and types of the original's v1 and v2, filled without SciTS's adapters.</summary>
internal static class OriginalTables
{
    private const string V2 = "sensor_data_dim_2_regular";

    /// <summary>Sensor 0 gets one row and sensor 1 two, in the first ten seconds of 2022.</summary>
    public static async Task FillAsync(ScratchDatabase database, string name)
    {
        if (name == "influxdb")
        {
            await WriteLinesAsync(new Uri(database.Url));
            return;
        }

        (string Table, string Columns)[] tables =
        [
            ("sensor_data", name == "clickhouse" ? "value Float32" : "value float8"),
            (V2, "dim_0 double precision, dim_1 double precision"),
        ];
        foreach ((string table, string columns) in tables)
        {
            await database.ExecuteAsync(name == "clickhouse"
                ? $"CREATE TABLE {table} (time DateTime64(9), sensor_id Int32, {columns}) "
                    + "ENGINE = MergeTree PARTITION BY toYYYYMMDD(time) ORDER BY (sensor_id, time)"
                : $"CREATE TABLE {table} (time timestamptz(6) NOT NULL, sensor_id integer, {columns})"
                    + (name == "timescale" ? $"; SELECT create_hypertable('{table}', 'time')" : ""));
            string more = table == V2 ? ", 7" : "";
            await database.ExecuteAsync(
                $"INSERT INTO {table} VALUES ({At("01")}, 0, 0.5{more}), "
                    + $"({At("01")}, 1, 0.03125{more}), ({At("09.999")}, 1, 0.25{more})");
        }

        string At(string seconds) =>
            name == "clickhouse" ? $"toDateTime64('2022-01-01 00:00:{seconds}', 9, 'UTC')" : $"'2022-01-01 00:00:{seconds}Z'";
    }

    private static async Task WriteLinesAsync(Uri url)
    {
        (int Sensor, string Value, long Nanoseconds)[] rows =
            [(0, "0.5", 1640995201_000000000), (1, "0.03125", 1640995201_000000000), (1, "0.25", 1640995209_999000100)];
        string[] login = url.UserInfo.Split(':');
        using var http = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        using var lines = new StringContent(string.Concat(rows.Select(row =>
            $"sensor_data,sensor_id={row.Sensor} value={row.Value} {row.Nanoseconds}\n"
                + $"{V2},sensor_id={row.Sensor} dim_0={row.Value},dim_1=7 {row.Nanoseconds}\n")));
        using HttpResponseMessage response =
            await http.PostAsync($"http://{url.Authority}/write?db={url.AbsolutePath[1..]}&u={login[0]}&p={login[1]}", lines);
        response.EnsureSuccessStatusCode();
    }
}

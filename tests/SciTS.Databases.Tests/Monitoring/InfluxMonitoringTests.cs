using SciTS.Databases.InfluxDb;

namespace SciTS.Databases.Tests;

public sealed class InfluxMonitoringTests() : OneDatabaseMonitoringTest("influxdb")
{
    [Fact]
    public Task A_lost_acknowledgement_doubles_nothing() =>
        AssertALostAnswerIsHarmlessAsync("samples,sensor_id", wasStored: true);

    [Fact]
    public async Task A_retention_policy_refuses_old_rows_but_neither_new_ones_nor_the_catalog()
    {
        string database = InfluxQl.Quote(((ScratchServer)Scratch).Address.Database);
        await Scratch.ExecuteAsync($"CREATE RETENTION POLICY month ON {database} DURATION 30d REPLICATION 1 DEFAULT");
        SensorEvent[] events = [.. Events(0, 1), new(Micros.Now, 1, EventKinds.Bad, 1, "")];
        await using IMonitoringWriter writer = await OpenAsync();

        await writer.RegisterAsync([new(1, "a", "plant")], default);
        await AssertFailsAsync(DatabaseFault.Refused, "this old", WriteEventsAsync(writer, 0, events));
        await WriteEventsAsync(writer, 1, events[1]);

        Assert.Single(await SensorsAsync());
        Assert.Equal(events[1..], await EventsAsync());
    }

    [Fact]
    public async Task A_field_of_another_type_is_a_refusal()
    {
        await using IMonitoringWriter writer = await OpenAsync();
        await WriteLinesAsync("samples,sensor_id=9 value=\"text\" 1640995200000000000");

        await AssertFailsAsync(DatabaseFault.Refused, "field type conflict", WriteAsync(writer, 0, 1));
    }

    [Fact]
    public async Task A_mark_does_not_vouch_for_a_stranger_that_took_the_name()
    {
        await (await OpenAsync()).DisposeAsync();

        await Scratch.AddForeignEventsAsync();

        await AssertFailsAsync(DatabaseFault.Setup, "did not make", OpenAsync());
    }

    protected override Task MakeFormat1Async() => WriteLinesAsync("""
        scits_format,target=samples mark="SciTS monitoring format 1" 7258118400000000000
        scits_format,target=events mark="SciTS monitoring format 1" 7258118400000000000
        scits_format,target=sensors mark="SciTS monitoring format 1" 7258118400000000000
        samples,sensor_id=1 value=1 1640995201000000000
        events,kind=bad,sensor_id=1 status=2147483648i,text="cold" 1640995200000000007
        sensors,sensor_id=1 name="cryo.t1",source="plant",node="ns=2;s=T1",unit="K" 7258118400000000000
        """);

    private Task WriteLinesAsync(string lines) => ((ScratchInflux)Scratch).WriteLinesAsync(lines);
}

namespace SciTS.Databases.Tests;

/// <summary>What every database must do about the monitoring tables themselves: their owner and their format.</summary>
public sealed class MonitoringTablesContract : MonitoringTest
{
    [Theory]
    [EachMonitoringDatabase]
    public async Task A_newer_format_is_neither_written_nor_read(string name)
    {
        await UseAsync(name);
        await (await OpenAsync()).DisposeAsync();

        await Scratch.MarkSamplesAsync("SciTS monitoring format 2");

        await AssertFailsAsync(DatabaseFault.Setup, "upgrade SciTS", OpenAsync());
        await AssertFailsAsync(DatabaseFault.Setup, "upgrade SciTS", SensorsAsync());
    }

    [Theory]
    [EachMonitoringDatabase]
    public async Task Beside_a_foreign_table_nothing_is_made_and_a_reader_never_makes_any(string name)
    {
        await UseAsync(name);
        await Scratch.AddForeignEventsAsync();

        await AssertFailsAsync(DatabaseFault.Setup, "events that SciTS did not make", OpenAsync());
        await AssertFailsAsync(DatabaseFault.Setup, "events that SciTS did not make", SensorsAsync());

        await Scratch.DropTableAsync("events");
        await AssertFailsAsync(DatabaseFault.Setup, "has no table samples", SensorsAsync());
        await AssertFailsAsync(DatabaseFault.Setup, "has no table samples", SensorsAsync());
    }

    [Theory]
    [EachMonitoringDatabase]
    public async Task A_dropped_table_blames_no_row_and_is_made_again(string name)
    {
        await UseAsync(name);
        await using (IMonitoringWriter writer = await OpenAsync())
        {
            await WriteAsync(writer, 0, 4);
            await Scratch.DropTableAsync("samples");
            Exception? error = await Record.ExceptionAsync(() => WriteAsync(writer, 4, 8));
            bool mustFail = Database.Kind.Has(Capability.DeclaredTables);
            Assert.True(mustFail ? error is DatabaseException { Fault: DatabaseFault.Setup } : error is null);
        }

        await using IMonitoringWriter again = await OpenAsync();
        await WriteAsync(again, 0, 4);
        await WriteAsync(again, 4, 8);

        Assert.Equal(Rows(0, 8), await SamplesAsync());
    }
}

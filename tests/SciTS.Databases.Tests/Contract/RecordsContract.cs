namespace SciTS.Databases.Tests;

/// <summary>What every database must do with small named records.</summary>
public sealed class RecordsContract : MonitoringTest
{
    private const string Awkward = "a'b \"c\" \\d,e=f\n$1 -- ü温😀\\";

    [Theory]
    [EachMonitoringDatabase]
    public async Task A_record_is_put_replaced_and_removed_and_its_text_stays_text(string name)
    {
        await UseAsync(name);
        await using IRecordStore records = await Database.OpenRecordsAsync(default);
        await records.RemoveAsync("mark", "run", default);
        Assert.Empty(await records.ReadAsync("mark", default));

        await records.PutAsync("mark", Awkward, "first", default);
        await records.PutAsync("mark", Awkward, Awkward, default);
        await records.PutAsync("mark", "run", "1", default);
        await records.PutAsync("mark", "", "", default);
        await records.PutAsync("claim", "run", "2", default);
        await records.RemoveAsync("mark", "run", default);

        await using IRecordStore other = await Database.OpenRecordsAsync(default);
        Assert.Equal(new Dictionary<string, string> { [Awkward] = Awkward, [""] = "" }, await other.ReadAsync("mark", default));
        Assert.Equal("2", (await other.ReadAsync("claim", default))["run"]);
        await other.PutAsync("mark", "run", "3", default);
        Assert.Equal("3", (await records.ReadAsync("mark", default))["run"]);
        await Assert.ThrowsAsync<BadInputException>(() => records.PutAsync("mark", "a\0", "", default));
    }

    [Theory]
    [EachMonitoringDatabase]
    public async Task Several_can_put_their_first_records_at_once(string name)
    {
        await UseAsync(name);
        await Task.WhenAll(Enumerable.Range(0, 4).Select(async n =>
        {
            await using IRecordStore own = await Database.OpenRecordsAsync(default);
            await own.PutAsync("claim", $"{n}", "here", default);
        }));

        await using IRecordStore records = await Database.OpenRecordsAsync(default);
        Assert.Equal(["0", "1", "2", "3"], (await records.ReadAsync("claim", default)).Keys.Order());
    }
}

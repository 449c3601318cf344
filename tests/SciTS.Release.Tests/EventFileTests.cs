using System.Text.Json.Nodes;

namespace SciTS.Release.Tests;

/// <summary>SciTS only writes event files. Users' programs read them, by the table in docs/builder.md.</summary>
public sealed class EventFileTests : StoredDataTest
{
    private const int Events = 40;

    [Theory]
    [MemberData(nameof(EachRelease))]
    public void The_documented_layout_finds_every_event(string release)
    {
        List<long> first = ReadEventIds(Pinned.Fixture(release, "builder/a.events"), node: 0);
        List<long> second = ReadEventIds(Pinned.Fixture(release, "builder/b.events"), node: 1);

        Assert.Equal(Enumerable.Range(0, Events).Select(id => (long)id), first.Concat(second).Order());
    }

    [Theory]
    [MemberData(nameof(EachRelease))]
    public async Task Todays_builder_writes_the_same_bytes(string release)
    {
        JsonNode config = JsonNode.Parse(File.ReadAllText(Pinned.Fixture(release, "builder/builder.json")))!;
        config["ENDPOINTS"]!["a"]!["PORT"] = FreePort.Next();
        config["ENDPOINTS"]!["b"]!["PORT"] = FreePort.Next();
        Folder.Write("builder.json", config.ToJsonString());

        await Task.WhenAll(BuildAsync("a"), BuildAsync("b"));

        async Task BuildAsync(string node)
        {
            string file = $"{node}.events";
            using var builder = new ChildProcess(
                NativePrograms.PathOf("scits-builder"),
                ["--config", "builder.json", "--node", node, "--events", $"{Events}", "--no-opcua", "--output", file],
                Folder.Path);
            (await builder.FinishAsync()).Expect(0);
            Assert.Equal(File.ReadAllBytes(Pinned.Fixture(release, $"builder/{file}")), File.ReadAllBytes(Folder.PathOf(file)));
        }
    }

    private static List<long> ReadEventIds(string path, int node)
    {
        using var file = new BinaryReader(File.OpenRead(path));
        Assert.Equal("SciTSev\0"u8.ToArray(), file.ReadBytes(8));
        Assert.Equal((Version: 1, Nodes: 2, Node: node), (file.ReadInt32(), file.ReadUInt16(), file.ReadUInt16()));
        List<long> ids = [];
        while (file.BaseStream.Position < file.BaseStream.Length)
        {
            long id = file.ReadInt64();
            int size = file.ReadInt32();
            Assert.Equal((Fragments: 2, Missing: 0), (file.ReadUInt16(), file.ReadUInt16()));
            Assert.Equal(size, SkipFragment(file, id, source: 0) + SkipFragment(file, id, source: 1));
            ids.Add(id);
        }

        return ids;
    }

    /// <returns>Its size, with header and padding.</returns>
    private static int SkipFragment(BinaryReader file, long id, int source)
    {
        const int HeaderSize = 16;
        Assert.Equal(id, file.ReadInt64());
        int padded = (file.ReadInt32() + 7) / 8 * 8;
        Assert.Equal((Source: source, Flags: 0), (file.ReadUInt16(), file.ReadUInt16()));
        return HeaderSize + file.ReadBytes(padded).Length;
    }
}

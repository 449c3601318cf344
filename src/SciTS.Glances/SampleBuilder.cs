namespace SciTS.Glances;

/// <summary>Makes one sample of the plugins' answers, counting each byte once.</summary>
internal static class SampleBuilder
{
    private const double LeastCpuPercent = 50;

    private static readonly string[] CpuStates = ["user", "nice", "system", "irq", "iowait", "steal", "idle"];

    // Their traffic shows again on the disk or interface below them, or never leaves memory.
    private static readonly string[] StackedDisks = ["dm-", "md", "loop", "bcache", "drbd", "ram", "zram"];
    private static readonly string[] StackedInterfaces =
        ["veth", "docker", "br", "virbr", "vnet", "bond", "team", "tun", "tap", "wg", "ifb"];

    /// <returns>Null if these are no answers of Glances.</returns>
    public static SystemSample? Build(long time, Plugin cpu, Plugin memory, Plugin swap, Plugin disks, Plugin network)
    {
        Plugin[] drives = WholeDisks(disks.Devices);
        Plugin[] links = Array.FindAll(network.Devices, link => IsOwnInterface(link.Text("interface_name")));
        // When its own last reading is too recent, Glances reports a CPU that is neither busy nor idle.
        Plugin shares = CpuStates.Sum(cpu.Number) > LeastCpuPercent ? cpu : default;
        return (cpu.Number("user") ?? memory.Number("total")) is null ? null : new SystemSample
        {
            Time = time,
            Seconds = cpu.Seconds,
            // Not "total", which Glances caches for seconds.
            CpuUserPercent = shares.Number("user"),
            CpuSystemPercent = shares.Number("system"),
            CpuIoWaitPercent = shares.Number("iowait"),
            ContextSwitchesPerSecond = cpu.PerSecond("ctx_switches"),
            MemoryUsedBytes = memory.Number("used"),
            MemoryCachedBytes = memory.Number("cached"),
            MemoryTotalBytes = memory.Number("total"),
            SwapUsedBytes = swap.Number("used"),
            DiskReadBytesPerSecond = Total(drives, "read_bytes"),
            DiskWriteBytesPerSecond = Total(drives, "write_bytes"),
            DiskReadsPerSecond = Total(drives, "read_count"),
            DiskWritesPerSecond = Total(drives, "write_count"),
            NetworkReceivedBytesPerSecond = Total(links, "bytes_recv") ?? Total(links, "rx"),
            NetworkSentBytesPerSecond = Total(links, "bytes_sent") ?? Total(links, "tx"),
        };
    }

    private static double? Total(Plugin[] devices, string counter) =>
        devices.Aggregate((double?)null, (sum, device) => device.PerSecond(counter) is double rate ? (sum ?? 0) + rate : sum);

    private static Plugin[] WholeDisks(Plugin[] devices)
    {
        string[] names = Array.ConvertAll(devices, device => device.Text("disk_name"));
        return [.. devices.Where((_, i) => IsWhole(names[i]))];

        bool IsWhole(string name) => !StartsWithAny(name, StackedDisks) && !Array.Exists(names, disk => IsPartition(name, disk));
    }

    /// <summary>sda1 is part of sda, and nvme0n1p1 of nvme0n1, but nvme0n10 is a disk of its own.</summary>
    private static bool IsPartition(string name, string disk)
    {
        string stem = disk is [.., >= '0' and <= '9'] ? disk + "p" : disk;
        return name.Length > stem.Length
            && name.StartsWith(stem, StringComparison.Ordinal)
            && name[stem.Length..].All(char.IsAsciiDigit);
    }

    /// <summary>Loopback counts, since a local database's traffic is all there. A dot marks a VLAN.</summary>
    private static bool IsOwnInterface(string name) => !StartsWithAny(name, StackedInterfaces) && !name.Contains('.');

    private static bool StartsWithAny(string name, string[] prefixes) =>
        Array.Exists(prefixes, prefix => name.StartsWith(prefix, StringComparison.Ordinal));
}

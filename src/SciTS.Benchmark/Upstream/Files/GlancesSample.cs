using System.Text.Json;
using SciTS.Glances;

namespace SciTS.Benchmark.Upstream.Files;

/// <summary>Glances's own figures for one process, disk, interface and file system, under the original's column names.</summary>
internal sealed class GlancesSample
{
    private const string Process = "processlist";

    /// <summary>A plugin that lists devices has a key that chooses one, and a field that names them.</summary>
    private static readonly Source[] Sources =
    [
        new("Cpu", "cpu", "Total=total System=system User=user IOWait=iowait ContextSwitches=ctx_switches SysCalls=syscalls"),
        new(
            "Mem",
            "mem",
            "Active=active Available=available Buffers=buffers Cached=cached Free=free InActive=inactive "
                + "Total=total Shared=shared Used=used"),
        new("Swap", "memswap", "Free=free Sin=sin Sout=sout Total=total Used=used"),
        new(
            "Disk",
            "diskio",
            "ReadBytes=read_bytes ReadCount=read_count WriteBytes=write_bytes WriteCount=write_count",
            GlancesSettings.DiskKey,
            "disk_name"),
        new(
            "Fs",
            "fs",
            "DeviceName=device_name Free=free Fs_Type=fs_type Key=key Mnt_Point=mnt_point Percent=percent Size=size Usage=used",
            GlancesSettings.FileSystemKey,
            "mnt_point"),
        new(
            "Network",
            "network",
            "CumulativeConnections=cumulative_cx|bytes_all_gauge CumulativeReceives=cumulative_rx|bytes_recv_gauge "
                + "CumulativeTransmissions=cumulative_tx|bytes_sent_gauge Connections=cx|bytes_all Transmissions=tx|bytes_sent "
                + "Receives=rx|bytes_recv IsUp=is_up Speed=speed",
            GlancesSettings.InterfaceKey,
            "interface_name"),
        new(
            "Process",
            Process,
            "CpuPercent=cpu_percent CpuTimes=cpu_times IOCounters=io_counters MemoryInfo=memory_info "
                + "MemoryPercent=memory_percent ThreadsNumber=num_threads Status=status",
            GlancesSettings.ProcessKey,
            "pid"),
    ];

    private readonly Dictionary<string, object?> cells = [];

    /// <summary>The keys whose choice Glances does not have.</summary>
    public List<string> Missing { get; } = [];

    public object? this[string column] => cells.GetValueOrDefault(column);

    public static IEnumerable<string> Columns(bool isV2) =>
        Sources.Where(source => isV2 || source.Plugin != "fs").SelectMany(source => source.Columns.Select(column => column.Name));

    /// <summary>It takes no token, since even a verb that has ended waits for its one row.</summary>
    public static async Task<GlancesSample> ReadAsync(GlancesClient glances, IReadOnlyDictionary<string, string> choices)
    {
        var sample = new GlancesSample();
        foreach (Source source in Sources.Where(source => source.Key is null || choices.ContainsKey(source.Key)))
        {
            JsonElement device = source.Key is null
                ? await glances.GetAsync(source.Plugin, CancellationToken.None)
                : await FindAsync(glances, source, choices[source.Key]);
            if (device.ValueKind != JsonValueKind.Object)
            {
                if (source.Key is not null)
                {
                    sample.Missing.Add(source.Key);
                }

                continue;
            }

            foreach ((string name, string[] fields) in source.Columns)
            {
                sample.cells[name] = fields.Select(field => CellOf(device, field)).FirstOrDefault(cell => cell is not null);
            }
        }

        return sample;
    }

    private static async Task<JsonElement> FindAsync(GlancesClient glances, Source source, string choice)
    {
        // Asked by pid, since the whole list of processes is long. The path changed within Glances 4.
        string pid = Uri.EscapeDataString(choice);
        string[] paths = source.Plugin == Process ? [$"{Process}/pid/{pid}", $"{Process}/pid/value/{pid}"] : [source.Plugin];
        foreach (string path in paths)
        {
            JsonElement list = await glances.GetAsync(path, CancellationToken.None);
            if (list.ValueKind == JsonValueKind.Object && list.TryGetProperty(choice, out JsonElement inner))
            {
                list = inner;
            }

            if (list.ValueKind == JsonValueKind.Array && list.GetArrayLength() > 0)
            {
                return list.EnumerateArray().FirstOrDefault(device =>
                    device.ValueKind == JsonValueKind.Object
                        && device.TryGetProperty(source.NamedBy!, out JsonElement name) && name.ToString() == choice);
            }
        }

        return default;
    }

    private static object? CellOf(JsonElement device, string field) =>
        device.TryGetProperty(field, out JsonElement value) ? CellOf(value) : null;

    /// <summary>Glances 3 gives an array where Glances 4 gives an object with the same figures in the same order.</summary>
    private static object? CellOf(JsonElement value) => value.ValueKind switch
    {
        JsonValueKind.Null => null,
        JsonValueKind.Number => value.GetDouble(),
        JsonValueKind.Array => string.Join('|', value.EnumerateArray()),
        JsonValueKind.Object => string.Join('|', value.EnumerateObject().Select(field => field.Value)),
        _ => value.ToString(),
    };

    /// <param name="Fields">COLUMN=FIELD pairs. Where Glances 4 renamed a field, its name follows a bar.</param>
    private sealed record Source(string Prefix, string Plugin, string Fields, string? Key = null, string? NamedBy = null)
    {
        public IEnumerable<(string Name, string[] Fields)> Columns =>
            Fields.Split(' ').Select(pair => pair.Split('=')).Select(pair => (Prefix + pair[0], pair[1].Split('|')));
    }
}

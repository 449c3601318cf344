using System.Globalization;

namespace SciTS.Testing;

/// <summary>A running scits-plant, the simulated OPC UA server. See docs/plant.md.</summary>
public sealed class Plant : IDisposable
{
    public const string Namespace = "urn:scits:plant";

    /// <summary>The password of the name given to <c>--user</c>.</summary>
    public const string Password = "cold & dark";

    private const long LoadModulus = 1 << 20;

    private ChildProcess? process;

    private Plant()
    {
    }

    public int Port { get; } = FreePort.Next();

    public string Endpoint => $"opc.tcp://127.0.0.1:{Port}";

    public int ProcessId => (process ?? throw new InvalidOperationException("The plant is not running.")).Id;

    /// <summary>Returns once the plant listens.</summary>
    public static async Task<Plant> StartAsync(params string[] options)
    {
        var plant = new Plant();
        await plant.RestartAsync(options);
        return plant;
    }

    /// <summary>What variable S<paramref name="index"/> of <c>--load</c> reads at a time.</summary>
    public static double LoadValue(int index, long timeMicros, long periodMicros) =>
        (timeMicros / periodMicros % LoadModulus * LoadModulus) + index;

    /// <summary>Kills the plant if it runs, and starts it on the same port with these options only.</summary>
    public async Task RestartAsync(params string[] options)
    {
        Kill();
        var started = process = new ChildProcess(
            NativePrograms.PathOf("scits-plant"),
            ["--port", Port.ToString(CultureInfo.InvariantCulture), .. options],
            environment: ("SCITS_PLANT_PASSWORD", Password));
        try
        {
            await Eventually.TrueAsync(
                () => started.HasExited || started.Output.Contains("listening on", StringComparison.Ordinal));
            if (started.HasExited)
            {
                throw new InvalidOperationException($"The plant did not start: {(await started.FinishAsync()).Errors}");
            }
        }
        catch
        {
            Kill();
            throw;
        }
    }

    /// <summary>Ends the plant with SIGKILL, and waits until its port is closed.</summary>
    public void Kill()
    {
        process?.Dispose();
        process = null;
    }

    public void Dispose() => Kill();
}

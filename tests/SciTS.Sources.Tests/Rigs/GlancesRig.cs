using System.Globalization;
using System.Text.RegularExpressions;

namespace SciTS.Sources.Tests.Rigs;

internal sealed class GlancesRig : ISourceRig
{
    public int Port { get; } = new Uri(
        Environment.GetEnvironmentVariable("SCITS_GLANCES_URL")
        ?? throw new InvalidOperationException("Run the tests with make test.")).Port;

    public string Sensor => "rig.memory.total";

    public static Task<ISourceRig> StartAsync() => Task.FromResult<ISourceRig>(new GlancesRig());

    public string Attributes(int port, bool withSecret) =>
        $"Url='http://{(withSecret ? $"me:{ISourceRig.Secret}@" : "")}127.0.0.1:{port}' Interval='1s'";

    public double ValueAt(long time) =>
        1024 * double.Parse(Regex.Match(File.ReadAllText("/proc/meminfo"), @"\d+").Value, CultureInfo.InvariantCulture);

    public void Dispose()
    {
    }
}

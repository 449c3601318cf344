namespace SciTS.Sources.Tests.Rigs;

internal sealed class OpcUaRig(Plant plant) : ISourceRig
{
    public int Port => plant.Port;

    public string Sensor => "rig.Load.S0";

    public string Children => "<Browse Path='Objects/Load' Interval='50ms'/>";

    public static async Task<ISourceRig> StartAsync() =>
        new OpcUaRig(await Plant.StartAsync("--load", "2", "--rate", "20", "--no-history"));

    public string Attributes(int port, bool withSecret) =>
        $"Endpoint='opc.tcp://127.0.0.1:{port}' Security='None'"
        + (withSecret ? $" User='me' Password='{ISourceRig.Secret}'" : "");

    public double ValueAt(long time) => Plant.LoadValue(0, time, 50 * Micros.Millisecond);

    public void Dispose() => plant.Dispose();
}

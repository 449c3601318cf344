using Microsoft.Extensions.Logging;
using SciTS.Cli.Serving;
using SciTS.Gateway.Hosting;
using SciTS.Sources.OpcUa;

namespace SciTS.Cli.Demo;

/// <summary>Runs a simulated experiment and a gateway on it, in a temporary folder.</summary>
/// <param name="onReady">Gets the page's address.</param>
internal sealed class DemoHost(ILoggerFactory logs, Action<Uri> onReady)
{
    private const int UsualPort = 9480;

    private static readonly TimeSpan PollInterval = TimeSpan.FromMilliseconds(50);

    private readonly Ports ports = new();
    private readonly List<DemoProcess> processes = [];

    /// <param name="port">The page's. Null takes the usual one, or another if that is in use.</param>
    public Task RunAsync(bool withFaults, int? port, CancellationToken stop)
    {
        if (port is int asked && !Ports.IsFree(asked))
        {
            throw new IOException(
                $"The page cannot have port {asked}, which is in use or needs privileges. Choose another --port.");
        }

        // The programs live as long as the thread that starts them, so it must not be one that the pool may retire.
        return Task.Factory.StartNew(
            () => Run(withFaults, port ?? (Ports.IsFree(UsualPort) ? UsualPort : ports.Next()), stop),
            stop,
            TaskCreationOptions.LongRunning,
            TaskScheduler.Default);
    }

    private static string PathOf(string program)
    {
        try
        {
            return ChildProgram.Find(program);
        }
        catch (OpcUaException missing)
        {
            throw new IOException(missing.Message, missing);
        }
    }

    private void Run(bool withFaults, int port, CancellationToken stop)
    {
        var plan = new DemoPlan(withFaults, port, ports);
        _ = PathOf(ChildProgram.Name);
        string folder = Directory.CreateTempSubdirectory("scits-demo-").FullName;
        try
        {
            foreach ((string name, string text) in plan.Files)
            {
                File.WriteAllText(Path.Combine(folder, name), text);
            }

            plan.Programs.ForEach(program => Start(program, folder, stop));
            Serve(GatewayService.ReadConfig(Path.Combine(folder, DemoPlan.ConfigFile)), port, stop);
        }
        finally
        {
            processes.ForEach(process => process.Dispose());
            Directory.Delete(folder, recursive: true);
        }
    }

    private void Start(DemoProgram program, string folder, CancellationToken stop)
    {
        var process = new DemoProcess(PathOf(program.Name), program.Arguments, folder);
        processes.Add(process);
        while (program.Port is int port && !Ports.Answers(port))
        {
            if (process.HowItEnded() is string end)
            {
                throw new IOException(end);
            }

            Task.Delay(PollInterval, stop).Wait(stop);
        }
    }

    /// <summary>A program that ends does not end the demo: killing one is a way to see what the page makes of it.</summary>
    private void Serve(GatewayConfig config, int port, CancellationToken stop)
    {
        Task gateway = Task.Run(() => GatewayService.RunAsync(config, forget: [], logs, stop), CancellationToken.None);
        HashSet<DemoProcess> running = [.. processes];
        bool isReady = false;
        while (Task.WaitAny([gateway], isReady ? 10 * PollInterval : PollInterval) < 0)
        {
            if (!isReady && Ports.Answers(port))
            {
                isReady = true;
                onReady(new Uri($"http://127.0.0.1:{port}/"));
            }

            foreach (DemoProcess process in running.Where(process => process.HowItEnded() is not null).ToArray())
            {
                running.Remove(process);
                logs.CreateLogger("demo").LogWarning("{End}", process.HowItEnded());
            }
        }

        gateway.GetAwaiter().GetResult();
    }
}

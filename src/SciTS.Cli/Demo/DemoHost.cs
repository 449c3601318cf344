using System.Diagnostics;
using Microsoft.Extensions.Logging;
using SciTS.Cli.Registry;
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
    private static readonly TimeSpan TimeAway = TimeSpan.FromSeconds(10);

    private readonly Ports ports = new();
    private readonly Dictionary<DemoProgram, DemoProcess> running = [];
    private readonly Dictionary<DemoProgram, Stopwatch> away = [];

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
        _ = PathOf(ChildProgram.Name);
        string folder = Directory.CreateTempSubdirectory("scits-demo-").FullName;
        try
        {
            // The history comes first, since the plan counts the faults' times from its making.
            IMonitoringDatabase database = KnownDatabases.All.ResolveMonitoring(DemoPlan.DatabaseUrl, folder);
            new DemoHistory(Micros.Now).WriteAsync(database, stop).GetAwaiter().GetResult();
            var plan = new DemoPlan(withFaults, port, ports);
            foreach ((string name, string text) in plan.Files)
            {
                File.WriteAllText(Path.Combine(folder, name), text);
            }

            plan.Programs.ForEach(program => Start(program, folder, stop));
            Serve(GatewayService.ReadConfig(Path.Combine(folder, DemoPlan.ConfigFile)), folder, port, stop);
        }
        finally
        {
            running.Values.ToList().ForEach(process => process.Dispose());
            Directory.Delete(folder, recursive: true);
        }
    }

    private DemoProcess Launch(DemoProgram program, string folder) =>
        running[program] = new DemoProcess(PathOf(program.Name), program.Arguments, folder);

    private void Start(DemoProgram program, string folder, CancellationToken stop)
    {
        DemoProcess process = Launch(program, folder);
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
    private void Serve(GatewayConfig config, string folder, int port, CancellationToken stop)
    {
        Task gateway = Task.Run(() => GatewayService.RunAsync(config, forget: [], logs, stop), CancellationToken.None);
        bool isReady = false;
        while (Task.WaitAny([gateway], isReady ? 10 * PollInterval : PollInterval) < 0)
        {
            if (!isReady && Ports.Answers(port))
            {
                isReady = true;
                onReady(new Uri($"http://127.0.0.1:{port}/"));
            }

            NoteEnded();
            BringBack(folder);
        }

        gateway.GetAwaiter().GetResult();
    }

    private void NoteEnded()
    {
        foreach ((DemoProgram program, DemoProcess process) in running.ToArray())
        {
            if (process.HowItEnded() is not string end)
            {
                continue;
            }

            logs.CreateLogger("demo").LogWarning("{End}", end);
            running.Remove(program);
            process.Dispose();
            if (program.ComesBack)
            {
                away[program] = Stopwatch.StartNew();
            }
        }
    }

    private void BringBack(string folder)
    {
        foreach (DemoProgram program in away.Keys.Where(program => away[program].Elapsed >= TimeAway).ToArray())
        {
            logs.CreateLogger("demo").LogInformation("Starting {Program} again.", program.Name);
            away.Remove(program);
            Launch(program, folder);
        }
    }
}

using System.Diagnostics;
using SciTS.Benchmark.Running;
using SciTS.Configuration.Text;
using Activity = SciTS.Benchmark.Running.Activity;

namespace SciTS.Cli.Output;

/// <summary>
/// One line that is redrawn on a terminal. Anywhere else, a plain line for each activity and then every five seconds.
/// </summary>
internal sealed class ProgressDisplay : IRunObserver, IDisposable
{
    private const string EraseLine = "\r\u001b[K";

    private readonly bool redraws = !Console.IsErrorRedirected && Environment.GetEnvironmentVariable("TERM") != "dumb";
    private readonly Stopwatch clock = new();
    private readonly Timer timer;
    private Activity? current;

    public ProgressDisplay() => timer = new Timer(_ => Draw());

    public void Begin(Activity activity)
    {
        lock (clock)
        {
            current = activity;
            clock.Restart();
            TimeSpan period = TimeSpan.FromSeconds(redraws ? 0.25 : 5);
            timer.Change(period, period);
            Draw();
        }
    }

    public void Warn(string warning)
    {
        lock (clock)
        {
            Erase();
            Messages.Warning([warning]);
        }
    }

    public void Dispose()
    {
        lock (clock)
        {
            timer.Dispose();
            current = null;
            Erase();
        }
    }

    private static string Describe(Activity activity, TimeSpan elapsed)
    {
        long done = activity.Done;
        if (activity.Total == 0 || done == 0)
        {
            return elapsed.TotalSeconds < 1 ? activity.Title : $"{activity.Title}, {Clock(elapsed.TotalSeconds)} so far";
        }

        double rate = done / elapsed.TotalSeconds;
        long percent = 100 * done / activity.Total;
        string left = Clock((activity.Total - done) / rate);
        return $"{activity.Title}, {percent}%, {Figures.Rate(rate)} {activity.Unit}/s, {left} left";
    }

    private static string Clock(double seconds)
    {
        long whole = (long)Math.Ceiling(seconds);
        return whole >= 3600 ? $"{whole / 3600}:{whole / 60 % 60:00}:{whole % 60:00}" : $"{whole / 60}:{whole % 60:00}";
    }

    private void Draw()
    {
        lock (clock)
        {
            if (current is null)
            {
                return;
            }

            string line = Describe(current, clock.Elapsed);
            // A line that wraps cannot be erased. Its end has the figures, so that is the part to keep.
            int excess = redraws && Console.WindowWidth > 1 ? Math.Max(0, line.Length - Console.WindowWidth + 1) : 0;
            Console.Error.Write(redraws ? EraseLine + line[excess..] : line + Environment.NewLine);
        }
    }

    private void Erase() => Console.Error.Write(redraws ? EraseLine : "");
}

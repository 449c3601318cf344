using System.Globalization;
using System.Runtime.InteropServices;

namespace SciTS.Testing;

/// <summary>Finds and signals the processes below one that a test started.</summary>
public static class Processes
{
    public const int SigCont = 18;
    public const int SigStop = 19;

    public static void Signal(int process, int signal) => _ = Kill(process, signal);

    public static int[] ChildrenOf(int parent) => [.. Parents()[parent]];

    /// <summary>The process and all below it.</summary>
    public static List<int> TreeOf(int root)
    {
        ILookup<int, int> children = Parents();
        List<int> tree = [root];
        for (int i = 0; i < tree.Count; i++)
        {
            tree.AddRange(children[tree[i]]);
        }

        return tree;
    }

    /// <summary>Stops the processes for a while, as a machine does that swaps or is suspended.</summary>
    public static async Task FreezeAsync(List<int> processes, TimeSpan length)
    {
        processes.ForEach(process => Signal(process, SigStop));
        await Task.Delay(length);
        processes.ForEach(process => Signal(process, SigCont));
    }

    private static ILookup<int, int> Parents() => Directory.EnumerateDirectories("/proc")
        .Select(folder => int.TryParse(Path.GetFileName(folder), out int id) ? id : 0)
        .Where(id => id > 0)
        .ToLookup(ParentOf);

    /// <returns>-1 if the process has ended meanwhile.</returns>
    private static int ParentOf(int process)
    {
        try
        {
            // The name in brackets may hold anything. The state and the parent follow it.
            string stat = File.ReadAllText($"/proc/{process}/stat");
            return int.Parse(stat[(stat.LastIndexOf(')') + 2)..].Split(' ')[1], CultureInfo.InvariantCulture);
        }
        catch (IOException)
        {
            return -1;
        }
    }

    [DllImport("libc", EntryPoint = "kill")]
    private static extern int Kill(int process, int signal);
}

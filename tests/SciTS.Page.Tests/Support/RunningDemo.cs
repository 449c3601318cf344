using System.Globalization;
using System.Text.RegularExpressions;

namespace SciTS.Page.Tests.Support;

/// <summary>The real <c>scits demo</c>, with a temporary folder of its own, by which all its processes are known.</summary>
internal sealed class RunningDemo : IDisposable
{
    public RunningDemo(params string[] options) => Process = ChildProcess.Scits(
        Folder.Path,
        ["demo", "--port", $"{FreePort.Next()}", .. options],
        ("SCITS_BIN", NativePrograms.Folder),
        ("TMPDIR", Folder.Path));

    public TempFolder Folder { get; } = new();

    public ChildProcess Process { get; }

    public async Task<Uri> AddressAsync()
    {
        await Process.SaysAsync("Ctrl-C ends the demo");
        return new Uri(Regex.Match(Process.Output, @"http://\S+").Value);
    }

    /// <summary>Those that run, whoever their parent is by now.</summary>
    public List<(int Id, string Name)> Processes()
    {
        List<(int, string)> found = [];
        foreach (string process in Directory.GetDirectories("/proc").Where(path => Path.GetFileName(path).All(char.IsAsciiDigit)))
        {
            try
            {
                if (new DirectoryInfo($"{process}/cwd").LinkTarget?.StartsWith(Folder.Path, StringComparison.Ordinal) == true)
                {
                    int id = int.Parse(Path.GetFileName(process), CultureInfo.InvariantCulture);
                    found.Add((id, File.ReadAllText($"{process}/comm").Trim()));
                }
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                // It has just ended, or is not ours.
            }
        }

        return found;
    }

    public void Dispose()
    {
        Process.Dispose();
        Folder.Dispose();
    }
}

using System.Collections.Concurrent;
using System.Diagnostics;
using System.Net;
using System.Text.Json.Nodes;

namespace SciTS.Testing;

/// <param name="Body">Null for a GET.</param>
public sealed record HookCall(string Path, JsonNode? Body, long Timestamp);

/// <summary>A web hook on loopback that keeps what it is sent.</summary>
public sealed class HookServer : IDisposable
{
    private readonly HttpListener listener = new();
    private readonly ConcurrentQueue<HookCall> calls = [];

    public HookServer()
    {
        listener.Prefixes.Add(Address);
        listener.Start();
        _ = Task.Run(ServeAsync);
    }

    public string Address { get; } = $"http://127.0.0.1:{FreePort.Next()}/";

    /// <summary>With any other than 200, it keeps nothing.</summary>
    public int Status { get; set; } = 200;

    public HookCall[] CallsTo(string path) => [.. calls.Where(call => call.Path == $"/{path}")];

    /// <summary>The alarms in all messages of the JSON format.</summary>
    public JsonNode[] AlarmsAt(string path) => [.. CallsTo(path).SelectMany(call => call.Body!["alarms"]!.AsArray())!];

    public void Dispose() => listener.Close();

    private async Task ServeAsync()
    {
        while (listener.IsListening)
        {
            try
            {
                await AnswerAsync(await listener.GetContextAsync());
            }
            catch (Exception error)
                when (error is HttpListenerException or IOException or ObjectDisposedException or System.Text.Json.JsonException)
            {
                // The caller was killed, or the test is over.
            }
        }
    }

    private async Task AnswerAsync(HttpListenerContext context)
    {
        using HttpListenerResponse response = context.Response;
        JsonNode? body = context.Request.HasEntityBody ? await JsonNode.ParseAsync(context.Request.InputStream) : null;
        response.StatusCode = Status;
        if (response.StatusCode == 200)
        {
            calls.Enqueue(new HookCall(context.Request.Url!.AbsolutePath, body, Stopwatch.GetTimestamp()));
        }
    }
}

using System.Text.Json;
using System.Text.Json.Serialization;
using Microsoft.AspNetCore.Http;
using SciTS.Web.Access;

namespace SciTS.Web.Api;

internal static class JsonBody
{
    public const int MostBytes = 16_000;

    /// <summary>A mistyped key must not widen what a request changes.</summary>
    private static readonly JsonSerializerOptions Json =
        new(JsonSerializerDefaults.Web) { UnmappedMemberHandling = JsonUnmappedMemberHandling.Disallow };

    /// <param name="form">Tells what to send instead of a wrong body.</param>
    public static async Task<T> ReadAsync<T>(HttpContext context, string form)
    {
        try
        {
            return await JsonSerializer.DeserializeAsync<T>(context.Request.Body, Json, context.RequestAborted)
                ?? throw new JsonException();
        }
        catch (JsonException error)
        {
            throw new BadInputException($"The body is wrong at {error.Path ?? "$"}. {form}");
        }
        catch (BadHttpRequestException error)
        {
            throw new RequestRefusedException(error.StatusCode, $"Send a whole body of up to {MostBytes} bytes.");
        }
    }
}

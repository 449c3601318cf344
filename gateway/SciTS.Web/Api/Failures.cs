using Microsoft.AspNetCore.Http;
using SciTS.Web.Access;

namespace SciTS.Web.Api;

internal static class Failures
{
    /// <summary>
    /// Turns a failure into a status and a sentence. Once rows are on their way it is too late for that, so the connection is
    /// cut, and no client takes the answer for whole.
    /// </summary>
    public static RequestDelegate Explaining(RequestDelegate handle) => async context =>
    {
        try
        {
            await handle(context);
        }
        catch (Exception) when (context.Response.HasStarted)
        {
            context.Abort();
        }
        catch (Exception error) when (error is BadInputException or RequestRefusedException or DatabaseException or IOException)
        {
            int status = error switch
            {
                RequestRefusedException refusal => refusal.Status,
                BadInputException => StatusCodes.Status400BadRequest,
                _ => StatusCodes.Status503ServiceUnavailable,
            };
            context.Response.Headers.ContentDisposition = default;
            await context.Response.RefuseAsync(status, error.Message);
        }
    };
}

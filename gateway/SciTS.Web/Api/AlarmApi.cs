using System.Text.Json.Nodes;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Http.Features;
using SciTS.Configuration.Text;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Hosting;
using SciTS.Web.Access;

namespace SciTS.Web.Api;

/// <summary>The routes by which operators see and answer alarms. They need no database.</summary>
internal sealed class AlarmApi(IGatewayView gateway)
{
    private const int LongestReason = 500;
    private const string Form =
        "Send a JSON object with sensor or sensors, and if you like condition and seen. Shelving also needs for and reason.";

    private static readonly TimeSpan TimeForCommit = TimeSpan.FromSeconds(5);

    public Task ListAsync(HttpContext context)
    {
        if (context.Request.Query.Keys.FirstOrDefault(name => name != "limit") is string unknown)
        {
            throw new BadInputException($"The list takes no {unknown}. Its one parameter is limit.");
        }

        int limit =
            Read("limit", context.Request.Query["limit"].LastOrDefault() ?? $"{int.MaxValue}", Parse.Count(0, int.MaxValue));
        ListedAlarm[] alarms = [.. gateway.AlarmList.ByUrgency()];
        User user = context.Features.GetRequiredFeature<User>();
        var answer = new
        {
            version = alarms.Max(alarm => (long?)alarm.ListedAt) ?? 0,
            user = user.Name,
            may_answer = user.Role == Role.Operator,
            total = alarms.Length,
            rows = alarms.Take(limit).Select(RowOf),
        };
        return context.Response.WriteAsJsonAsync(answer, context.RequestAborted);
    }

    public Task AcknowledgeAsync(HttpContext context) =>
        AnswerAsync(context, (order, user) => gateway.AlarmList.Acknowledge(order.Selection(), user));

    public Task UnshelveAsync(HttpContext context) =>
        AnswerAsync(context, (order, user) => gateway.AlarmList.Unshelve(order.Selection(), user));

    public Task ShelveAsync(HttpContext context) => AnswerAsync(context, (order, user) => gateway.AlarmList.Shelve(
        order.Selection(),
        user,
        Read("for", order.For ?? "", Parse.Span(Micros.Second, 30 * Micros.Day)),
        Read("reason", order.Reason ?? "", ParseReason)));

    private static string ParseReason(string text) =>
        text.Length is > 0 and <= LongestReason && !text.Any(char.IsControl)
            ? text
            : throw new FormatException($"Say why, on one line of up to {LongestReason} characters.");

    private static T Read<T>(string name, string text, Parser<T> parse) => RequestValue.Read(name, text.Trim(), parse);

    private JsonObject RowOf(ListedAlarm alarm)
    {
        JsonObject row = alarm.ToJson();
        row["present"] = gateway.PresentValueOf(alarm.Sensor) is double value
            ? new JsonObject { ["value"] = value, ["unit"] = gateway.Catalog.Find(alarm.Sensor)?.Unit ?? "" }
            : null;
        row["link"] = alarm.ToLink();
        return row;
    }

    private async Task AnswerAsync(HttpContext context, Func<Order, string, int> act)
    {
        User user = AccessGuard.RequireOperator(context);
        int changed = act(await JsonBody.ReadAsync<Order>(context, Form), user.Name);
        if (changed == 0)
        {
            throw new RequestRefusedException(
                StatusCodes.Status409Conflict, "No listed alarm is changed by this. It was answered, or has begun anew.");
        }

        try
        {
            await gateway.NextCommit().Committed.WaitAsync(TimeForCommit, context.RequestAborted);
        }
        catch (TimeoutException)
        {
            throw new IOException("It is in force, but the spool cannot be written, so a restart would undo it.");
        }

        await context.Response.WriteAsJsonAsync(new { changed }, context.RequestAborted);
    }

    private sealed record Order(string? Sensor, string? Sensors, string? Condition, long? Seen, string? For, string? Reason)
    {
        public AlarmSelection Selection() => (Sensor ?? Sensors) is null
            ? throw new BadInputException("Name the alarms: give a name as sensor, or a pattern such as * as sensors.")
            : new AlarmSelection(
                Sensor, Sensors, Condition is null ? null : Read("condition", Condition, Parse.Choice<AlarmCondition>), Seen);
    }
}

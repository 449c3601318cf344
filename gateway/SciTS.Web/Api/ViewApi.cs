using Microsoft.AspNetCore.Http;
using SciTS.Archive.Marks;
using SciTS.Web.Access;

namespace SciTS.Web.Api;

/// <summary>The routes of the trend views that are saved for everyone.</summary>
internal sealed class ViewApi(ServedDatabases databases)
{
    private const string Form = "Send a JSON object with name and, to save, address.";

    public Task ListAsync(HttpContext context) => UseAsync(context, async (store, cancel) =>
    {
        List<string> notes = [];
        return new { rows = await store.ReadAllAsync(notes.Add, cancel), notes };
    });

    public Task SaveAsync(HttpContext context) => ChangeAsync(context, (store, view, cancel) => store.PutAsync(view, cancel));

    public Task RemoveAsync(HttpContext context) =>
        ChangeAsync(context, (store, view, cancel) => store.RemoveAsync(view.Name, cancel));

    private async Task ChangeAsync(HttpContext context, Func<ViewStore, SavedView, CancellationToken, Task> change)
    {
        AccessGuard.RequireOperator(context);
        Order order = await JsonBody.ReadAsync<Order>(context, Form);
        await UseAsync(context, async (store, cancel) =>
        {
            await change(store, new SavedView(order.Name?.Trim() ?? "", order.Address ?? ""), cancel);
            return new { changed = 1 };
        });
    }

    private Task UseAsync(HttpContext context, Func<ViewStore, CancellationToken, Task<object>> answer)
    {
        ServedDatabase database = databases.ChosenBy(context.Request);
        return database.Views.RunAsync(
            async cancel =>
            {
                await using IRecordStore records = await database.Config.Database.OpenRecordsAsync(cancel);
                await context.Response.WriteAsJsonAsync(await answer(new ViewStore(records), cancel), cancel);
            },
            context.RequestAborted);
    }

    private sealed record Order(string? Name, string? Address);
}

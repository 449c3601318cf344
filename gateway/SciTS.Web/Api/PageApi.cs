using System.Text.Json;
using System.Text.Json.Serialization;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using SciTS.Archive.Querying;
using SciTS.Configuration.Text;
using SciTS.Gateway.Delivery;
using SciTS.Gateway.Health;
using SciTS.Gateway.Hosting;
using SciTS.Web.Access;
using SciTS.Web.Plotting;

namespace SciTS.Web.Api;

/// <summary>
/// The routes that the page's scripts ask. Queries have connections of their own, and share no lock with the spool.
/// </summary>
internal sealed class PageApi(IGatewayView gateway) : IDisposable
{
    private const int LongestSearch = 400;

    /// <summary>After this, a search answers with the gateway's own sensors.</summary>
    private static readonly TimeSpan WaitForCatalog = TimeSpan.FromSeconds(1);

    private static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web)
    {
        Converters = { new JsonStringEnumConverter(JsonNamingPolicy.CamelCase) },
        NumberHandling = JsonNumberHandling.AllowNamedFloatingPointLiterals,
    };

    private readonly DatabaseAccess[] archives =
    [
        .. gateway.Config.Databases.Select(
            config => new DatabaseAccess(config, new SensorDirectory(gateway.Catalog, config.Database, gateway.Clock))),
    ];
    private readonly RequestLimiter searches = new(20 * Micros.Second);
    private readonly RequestLimiter downloads = new(5 * Micros.Minute);

    public void Map(WebApplication app)
    {
        app.MapGet("/api/overview", context => context.Response.WriteAsJsonAsync(gateway.Overview, Json));
        app.MapGet("/api/sensors", Explaining(SearchAsync));
        app.MapGet("/api/plot", Explaining(PlotAsync));
        app.MapGet("/api/samples.csv", Explaining(DownloadAsync));
    }

    public void Dispose() =>
        Array.ForEach([searches, downloads, .. archives.Select(archive => archive.Plots)], limiter => limiter.Dispose());

    private static RequestDelegate Explaining(RequestDelegate handle) => async context =>
    {
        try
        {
            await handle(context);
        }
        catch (Exception error)
            when (error is BadInputException or RequestRefusedException or DatabaseException && !context.Response.HasStarted)
        {
            await context.Response.RefuseAsync(
                error switch
                {
                    RequestRefusedException refusal => refusal.Status,
                    BadInputException => StatusCodes.Status400BadRequest,
                    _ => StatusCodes.Status503ServiceUnavailable,
                },
                error.Message);
        }
    };

    private static T Parameter<T>(HttpContext context, string name, Parser<T> parse, string fallback = "")
    {
        try
        {
            return parse(context.Request.Query[name].LastOrDefault() ?? fallback);
        }
        catch (FormatException error)
        {
            throw new BadInputException($"{name}: {error.Message}");
        }
    }

    private TimeRange RangeOf(HttpContext context)
    {
        Parser<long> time = QueryRequest.Time(gateway.Clock.Now());
        var range = new TimeRange(Parameter(context, "from", time, "-1h"), Parameter(context, "to", time, "now"));
        return range.From < range.To ? range : throw new BadInputException("The range ends before it begins. Swap from and to.");
    }

    private static async Task<SensorInfo> SensorOf(HttpContext context, SensorDirectory directory, CancellationToken cancel)
    {
        long id = Parameter(context, "sensor", Parse.Whole(0, SensorInfo.MaxId));
        if (directory.Find(id) is null)
        {
            await directory.RefreshAsync().WaitAsync(cancel);
        }

        return directory.Find(id)
            ?? throw new RequestRefusedException(StatusCodes.Status404NotFound, $"No sensor is known by the id {id}.");
    }

    private DatabaseAccess ArchiveOf(HttpContext context) => Parameter(
        context,
        "database",
        name => Array.Find(archives, archive => archive.Config.Name == name)
            ?? throw new FormatException($"Name one of {string.Join(", ", archives.Select(archive => archive.Config.Name))}."),
        archives[0].Config.Name);

    private async Task SearchAsync(HttpContext context)
    {
        SensorDirectory directory = ArchiveOf(context).Directory;
        string words = Parameter(
            context,
            "name",
            text => text.Length <= LongestSearch ? text : throw new FormatException($"Use up to {LongestSearch} characters."));
        await directory.RefreshAsync().WaitAsync(WaitForCatalog).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        await searches.RunAsync(
            cancel => context.Response.WriteAsJsonAsync(directory.Search(words), Json, cancel), context.RequestAborted);
    }

    private Task PlotAsync(HttpContext context)
    {
        (DatabaseAccess archive, TimeRange range) = (ArchiveOf(context), RangeOf(context));
        return archive.Plots.RunAsync(
            async cancel =>
            {
                PlotSubject subject = Describe(await SensorOf(context, archive.Directory, cancel), archive);
                await using IMonitoringReader tables = await archive.Config.Database.OpenMonitoringReaderAsync(cancel);
                Plot plot = await new PlotReader(tables, subject, gateway.Clock, cancel).ReadAsync(range);
                await context.Response.WriteAsJsonAsync(plot, Json, cancel);
            },
            context.RequestAborted);
    }

    private Task DownloadAsync(HttpContext context)
    {
        (DatabaseAccess archive, TimeRange range) = (ArchiveOf(context), RangeOf(context));
        return downloads.RunAsync(
            async cancel => await CsvDownload.SendAsync(
                archive.Config.Database, await SensorOf(context, archive.Directory, cancel), range, context.Response, cancel),
            context.RequestAborted);
    }

    private PlotSubject Describe(SensorInfo sensor, DatabaseAccess archive)
    {
        (long now, _, GatewayStatus status, _, _, _) = gateway.Overview;
        bool sourceIsDown = status.Sources.Any(source => source.Name == sensor.Source && source.Problem is not null);
        // A source that has been down since the start has not named its sensors yet.
        bool isRead = sourceIsDown || gateway.Catalog.FindAnnounced(sensor.Name)?.Id == sensor.Id;
        long? heardUntil = isRead ? gateway.HeardUntil(sensor.Source) : null;
        double lag = status.Databases.First(database => database.Name == archive.Config.Name).Ledger?.LagSeconds ?? 0;
        return new PlotSubject(
            sensor,
            archive.Directory.GapHoldersOf(sensor),
            gateway.LimitsOf(sensor.Id),
            heardUntil is long heard ? Math.Min(heard, now - (long)(lag * Micros.Second)) : null,
            sourceIsDown);
    }

    /// <summary>Each database has its own limiter, so that one that hangs leaves the others usable.</summary>
    private sealed record DatabaseAccess(DatabaseConfig Config, SensorDirectory Directory)
    {
        public RequestLimiter Plots { get; } = new(30 * Micros.Second);
    }
}

using System.Reflection;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using Microsoft.Net.Http.Headers;

namespace SciTS.Web.Page;

/// <summary>The page's files, which are built into the program.</summary>
internal static class PageFiles
{
    private const string Folder = "SciTS.Web.Page.";

    private static readonly Dictionary<string, string> Types = new()
    {
        [".html"] = "text/html; charset=utf-8",
        [".css"] = "text/css; charset=utf-8",
        [".js"] = "text/javascript; charset=utf-8",
    };

    public static void Map(WebApplication app)
    {
        Assembly own = typeof(PageFiles).Assembly;
        string[] resources = own.GetManifestResourceNames();
        foreach (string resource in resources.Where(name => name.StartsWith(Folder, StringComparison.Ordinal)))
        {
            string file = resource[Folder.Length..];
            app.MapGet(file == "index.html" ? "/" : $"/{file}", context => SendAsync(context, own, resource));
        }

        // Plotly.NET is here for its copy of plotly.js, which spares the build both npm and a vendored file.
        app.MapGet("/plotly.js", context =>
        {
            var plotly = Assembly.Load("Plotly.NET");
            string script = plotly.GetManifestResourceNames().Single(name => name.EndsWith(".min.js", StringComparison.Ordinal));
            return SendAsync(context, plotly, script);
        });
    }

    private static async Task SendAsync(HttpContext context, Assembly assembly, string resource)
    {
        // The id changes with the assembly's content, so a browser keeps a file until SciTS is upgraded.
        var tag = new EntityTagHeaderValue($"\"{assembly.ManifestModule.ModuleVersionId:N}\"");
        context.Response.GetTypedHeaders().ETag = tag;
        if (context.Request.GetTypedHeaders().IfNoneMatch.Contains(tag))
        {
            context.Response.StatusCode = StatusCodes.Status304NotModified;
            return;
        }

        await using Stream content = assembly.GetManifestResourceStream(resource)!;
        (context.Response.ContentType, context.Response.ContentLength) = (Types[Path.GetExtension(resource)], content.Length);
        await content.CopyToAsync(context.Response.Body, context.RequestAborted);
    }
}

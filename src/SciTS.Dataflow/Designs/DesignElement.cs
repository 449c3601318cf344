using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;

namespace SciTS.Dataflow.Designs;

/// <summary>An element of a design. It notes each value that is read, so that the report can list what was in force.</summary>
internal sealed class DesignElement(ConfigElement element, string title, List<Parameter> parameters)
{
    public ConfigElement Element => element;

    /// <param name="fallback">The default, as a user would write it.</param>
    public T Optional<T>(string name, Parser<T> parse, string fallback)
    {
        if (!element.Has(name))
        {
            parameters.Add(new Parameter(title, name, fallback, IsDefault: true));
        }

        return element.Optional(name, Noting(name, parse), parse(fallback));
    }

    public T Required<T>(string name, Parser<T> parse, T standIn) => element.Required(name, Noting(name, parse), standIn);

    public T? IfGiven<T>(string name, Parser<T> parse)
        where T : struct => element.Optional(name, Noting(name, parse));

    /// <summary>Reports a mistake across values, unless one of them is only a stand-in.</summary>
    public void Check(bool holds, string name, string otherwise)
    {
        if (element.IsSound && !holds)
        {
            element.Report(name, otherwise);
        }
    }

    /// <summary>The same element, for values that are checked but have no effect.</summary>
    public DesignElement Unlisted() => new(element, title, []);

    private Parser<T> Noting<T>(string name, Parser<T> parse) => text =>
    {
        parameters.Add(new Parameter(title, name, text, IsDefault: false));
        return parse(text);
    };
}

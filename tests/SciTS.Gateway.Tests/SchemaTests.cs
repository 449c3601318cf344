using System.Xml;
using System.Xml.Linq;
using System.Xml.Schema;
using SciTS.Cli.Serving;

namespace SciTS.Gateway.Tests;

/// <summary>Holds deploy/gateway.xsd and the config's reader together, so that neither changes without the other.</summary>
[Trait("Suite", "Fast")]
public sealed class SchemaTests : IDisposable
{
    /// <summary>It is like no real name, so the reader answers it by listing all that it knows.</summary>
    private const string Unknown = "Zzzzzzzzzzzz";

    private readonly TempFolder folder = new();

    public static TheoryData<string> EachElement => [.. Elements().Keys];

    public static TheoryData<string> EachConfig =>
    [
        .. Directory.GetFiles(Repository.PathOf("deploy"), "gateway.xml", SearchOption.AllDirectories)
            .Select(path => Path.GetRelativePath(Repository.Root, path)),
        "tests/SciTS.Release.Tests/Surface/d201f8b/files/gateway.xml",
        "tests/SciTS.Release.Tests/Surface/d201f8b/files/secure.xml",
    ];

    public void Dispose() => folder.Dispose();

    [Theory]
    [MemberData(nameof(EachConfig))]
    public void The_shipped_configs_and_those_of_the_release_are_valid(string path) =>
        Assert.Empty(Objections(XDocument.Load(Repository.PathOf(path))));

    [Theory]
    [InlineData("Interval='5s'", true)]
    [InlineData("Interval='${PACE}'", true)]
    [InlineData("Interval='5'", false)]
    [InlineData("Intervall='5s'", false)]
    public void The_schema_checks_values_and_lets_variables_through(string attribute, bool isValid)
    {
        var config = XDocument.Parse(
            $"<Gateway><Glances Name='h' {attribute}><Alarm Sensors='h.cpu.*' High='90'/></Glances></Gateway>");
        Assert.Equal(isValid, Objections(config) is []);
    }

    [Theory]
    [MemberData(nameof(EachElement))]
    public void The_schema_names_the_same_attributes_as_the_reader(string path)
    {
        IEnumerable<string> inSchema = Elements()[path].AttributeUses.Names.Cast<XmlQualifiedName>().Select(name => name.Name);
        Assert.Equal(inSchema.Order(), OfferedByReader(path, new XAttribute(Unknown, "")).Order());
    }

    [Theory]
    [MemberData(nameof(EachElement))]
    public void The_schema_names_the_same_children_as_the_reader(string path)
    {
        IEnumerable<string> inSchema = ChildrenIn(Elements()[path].ContentTypeParticle).Select(child => child.QualifiedName.Name);
        Assert.Equal(inSchema.Order(), OfferedByReader(path, new XElement(Unknown)).Order());
    }

    private static XmlSchemaSet Schema()
    {
        var schema = new XmlSchemaSet();
        schema.Add(null, Repository.PathOf("deploy/gateway.xsd"));
        schema.Compile();
        return schema;
    }

    private static List<string> Objections(XDocument config)
    {
        List<string> objections = [];
        config.Validate(Schema(), (_, problem) => objections.Add(problem.Message));
        return objections;
    }

    /// <summary>The schema's elements by their paths, such as Gateway/OpcUa/Sensor.</summary>
    private static Dictionary<string, XmlSchemaComplexType> Elements()
    {
        Dictionary<string, XmlSchemaComplexType> types = [];
        Add("Gateway", (XmlSchemaElement)Schema().GlobalElements[new XmlQualifiedName("Gateway")]!);
        return types;

        void Add(string path, XmlSchemaElement element)
        {
            types[path] = (XmlSchemaComplexType)element.ElementSchemaType!;
            foreach (XmlSchemaElement child in ChildrenIn(types[path].ContentTypeParticle))
            {
                Add($"{path}/{child.QualifiedName.Name}", child);
            }
        }
    }

    private static IEnumerable<XmlSchemaElement> ChildrenIn(XmlSchemaParticle content) => content switch
    {
        XmlSchemaElement element => [element],
        XmlSchemaGroupBase group => group.Items.Cast<XmlSchemaParticle>().SelectMany(ChildrenIn),
        _ => [],
    };

    /// <summary>What the reader offers in place of an unknown attribute or child of the element at this path.</summary>
    private string[] OfferedByReader(string path, XObject unknown)
    {
        XObject config = path.Split('/').Reverse().Aggregate(unknown, (inner, name) => new XElement(name, inner));
        string file = folder.Write("gateway.xml", config.ToString()!);

        IReadOnlyList<string> mistakes = Assert.Throws<BadInputException>(() => GatewayService.ReadConfig(file)).Mistakes;
        string mistake = Assert.Single(mistakes, each => each.Contains(Unknown));
        return mistake.Split("Use one of: ") is [_, string names] ? names.TrimEnd('.').Split(", ") : [];
    }
}

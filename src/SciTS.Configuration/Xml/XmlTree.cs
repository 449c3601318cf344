using System.Text.RegularExpressions;
using System.Xml;
using SciTS.Configuration.Text;

namespace SciTS.Configuration.Xml;

public sealed record Setting(string Name, string Value, int Line);

internal sealed record XmlTree(string Name, int Line, List<Setting> Settings, List<XmlTree> Children)
{
    private const int MaxMegabytes = 50;
    private const int MaxDepth = 16;

    /// <summary>Where the element holds text, which no SciTS file should.</summary>
    public int? TextLine { get; private set; }

    public static XmlTree Load(string path)
    {
        string text = Markup.Tidy(TextFile.Read(path, MaxMegabytes).ReplaceLineEndings("\n"));
        // Outside the root, XML allows only its own four kinds of white space.
        string body = text.TrimEnd('\x1A', '\0').Trim();
        int skippedLines = text.AsSpan(0, text.Length - text.TrimStart().Length).Count('\n');
        if (body.Length == 0)
        {
            throw new BadInputException($"{path}:1: the file is empty. Start from one of the examples.");
        }

        var settings = new XmlReaderSettings { DtdProcessing = DtdProcessing.Prohibit, XmlResolver = null, IgnoreWhitespace = true };
        using var reader = XmlReader.Create(new StringReader(body), settings);
        try
        {
            reader.MoveToContent();
            XmlTree root = ReadElement(reader, skippedLines);
            while (reader.Read())
            {
                // Reading to the end shows a second root or stray text.
            }

            return root;
        }
        catch (XmlException error)
        {
            throw new BadInputException($"{path}:{Explain(error, body, skippedLines)}");
        }
    }

    private static XmlTree ReadElement(XmlReader reader, int skippedLines)
    {
        var position = (IXmlLineInfo)reader;
        if (reader.Depth >= MaxDepth)
        {
            throw new XmlException($"Elements are nested more than {MaxDepth} deep.", null, position.LineNumber, position.LinePosition);
        }

        var element = new XmlTree(reader.LocalName, position.LineNumber + skippedLines, [], []);
        bool hasContent = !reader.IsEmptyElement;
        while (reader.MoveToNextAttribute())
        {
            // xmlns and xsi:noNamespaceSchemaLocation are for editors.
            if (reader.NamespaceURI.Length == 0)
            {
                element.Settings.Add(new Setting(reader.LocalName, reader.Value, position.LineNumber + skippedLines));
            }
        }

        while (hasContent && reader.Read() && reader.NodeType != XmlNodeType.EndElement)
        {
            if (reader.NodeType == XmlNodeType.Element)
            {
                element.Children.Add(ReadElement(reader, skippedLines));
            }
            else if (reader.NodeType is XmlNodeType.Text or XmlNodeType.CDATA && !string.IsNullOrWhiteSpace(reader.Value))
            {
                int blankLines = reader.Value.TakeWhile(char.IsWhiteSpace).Count(c => c == '\n');
                element.TextLine ??= position.LineNumber + blankLines + skippedLines;
            }
        }

        return element;
    }

    private static string Explain(XmlException error, string body, int skippedLines)
    {
        if (error.Message.Contains("DTD", StringComparison.Ordinal))
        {
            int doctype = Math.Max(0, body.IndexOf("<!DOCTYPE", StringComparison.OrdinalIgnoreCase));
            int line = body.AsSpan(0, doctype).Count('\n') + 1 + skippedLines;
            return $"{line}: DTDs and entities are not allowed. Remove the <!DOCTYPE>.";
        }

        string cause = Regex.Replace(error.Message, @" Line \d+, position \d+\.$", "");
        string fix = cause switch
        {
            _ when cause.Contains("EntityName") || cause.Contains("';'") => " Write & as &amp;.",
            _ when cause.IndexOfAny(['“', '”', '„', '‘', '’']) >= 0 => " Use straight quotes (\").",
            _ => "",
        };
        return $"{Math.Max(1, error.LineNumber) + skippedLines}: this is not well-formed XML. {cause}{fix}";
    }
}

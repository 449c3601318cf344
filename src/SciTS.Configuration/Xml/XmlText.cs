using System.Text;
using System.Text.RegularExpressions;
using SciTS.Configuration.Text;

namespace SciTS.Configuration.Xml;

/// <summary>The text of an XML file, in the encoding that the file declares, with LF for every line end.</summary>
/// <param name="Declared">Null where the declaration played no part.</param>
internal sealed partial record XmlText(string Content, Encoding? Declared)
{
    /// <summary>Editors save a file as UTF-8 and leave its declaration alone, so valid UTF-8 is read as such.</summary>
    public static XmlText Decode(byte[] bytes, Action<string> warn)
    {
        var decoder = new TextDecoder();
        string text = decoder.Decode(bytes);
        Group name = Declaration().Match(text).Groups["encoding"];
        Encoding? declared = null;
        if (name.Success && !Ascii.IsValid(text))
        {
            declared = Choose(name.Value, isUnicode: !decoder.UsedWindows1252, warn);
        }

        text = declared is null ? text : new TextDecoder(declared).Decode(bytes);
        return new XmlText(text.ReplaceLineEndings("\n"), declared);
    }

    private static Encoding? Choose(string name, bool isUnicode, Action<string> warn)
    {
        Encoding? declared = TextDecoder.FindEncoding(name);
        if (declared is null && !isUnicode)
        {
            warn("the declared encoding is unknown, so bytes that are not UTF-8 are read as Windows-1252. "
                + "Declare one such as windows-1250, or save the file as UTF-8.");
        }

        // The bytes themselves show whether they are Unicode, and which form of it.
        if (declared is null or UTF8Encoding or UnicodeEncoding or UTF32Encoding or ASCIIEncoding)
        {
            return null;
        }

        if (isUnicode)
        {
            warn($"the file declares {declared.WebName}, but is saved as Unicode and read as such. Remove encoding=\"...\".");
            return null;
        }

        // Files that declare Latin-1 use the letters that Windows added to it, such as €.
        return declared.CodePage == Encoding.Latin1.CodePage ? Windows1252Fallback.Encoding : declared;
    }

    [GeneratedRegex(
        """\A(?>\s+|<!--.*?-->)*<\?xml\s[^>]*?encoding\s*=\s*["']\s*(?<encoding>[^"'>\s]*)""",
        RegexOptions.IgnoreCase | RegexOptions.Singleline)]
    private static partial Regex Declaration();
}

using System.Text;
using System.Text.RegularExpressions;
using SciTS.Benchmark.Reports;

namespace SciTS.Reports.Tests;

[Trait("Suite", "Fast")]
public sealed class ResultsFileTests : IDisposable
{
    private static readonly string Json = File.ReadAllText(Path.Combine(FormatOne, "results.json"));

    private readonly TempFolder folder = new();

    [Theory]
    [InlineData("utf-8")]
    [InlineData("utf-16")]
    public void A_byte_order_mark_CRLF_and_unknown_members_change_nothing(string encoding)
    {
        string edited = Json.Replace("\"runs\":", "\"addedLater\": [1], \"runs\":", StringComparison.Ordinal)
            .ReplaceLineEndings("\r\n");
        File.WriteAllText(folder.PathOf("results.json"), edited, Encoding.GetEncoding(encoding));

        Assert.Equal(Report.Load([FormatOne]).Verdict.Outcomes, Report.Load([folder.Path]).Verdict.Outcomes);
    }

    [Theory]
    [InlineData("", "1: the file is empty")]
    [InlineData("time,database\n", "1: the file holds no results of SciTS")]
    [InlineData("{\"name\": \"a package\"}", "1: this JSON has no format number")]
    [InlineData("{\n\"format\": 2, \"runs\": 0}", "2: the results have format 2, and this SciTS reads format 1. Update SciTS.")]
    [InlineData("{\n\"format\": 1,\n\"runs\": [{", "3: the JSON is cut short")]
    [InlineData("{\"format\": 1}", "1: $ lacks a value")]
    public void A_file_that_cannot_be_read_is_refused_with_its_line_and_cause(string content, string problem) =>
        Assert.StartsWith($"{folder.PathOf("results.json")}:{problem}", Refusal(content));

    [Theory]
    [InlineData("\"mean\": [^,]*,", "", "latencyMs")]
    [InlineData("\"steps\": \\[", "\"steps\": [null,", "steps")]
    [InlineData("\"database\": \"\\w+\"", "\"database\": null", "database")]
    [InlineData("\"failed\": 0", "\"failed\": \"none\"", "failed")]
    [InlineData("\"ingestion\"", "\"Ingestion\"", "steps")]
    public void A_gap_inside_the_results_is_refused_with_its_place(string pattern, string replacement, string member) =>
        Assert.Matches($@"results\.json:\d\d+: \$\.runs\[0\].*{member}", Refusal(Regex.Replace(Json, pattern, replacement)));

    [Fact]
    public void A_folder_without_results_is_refused() =>
        Assert.Contains(
            "results.json: there is no such file", Assert.Throws<BadInputException>(() => Report.Load([folder.Path])).Message);

    public void Dispose() => folder.Dispose();

    private string Refusal(string content) =>
        Assert.Throws<BadInputException>(() => Report.Load([folder.Write("results.json", content)])).Message;
}

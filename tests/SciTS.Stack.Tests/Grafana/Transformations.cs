namespace SciTS.Stack.Tests.Grafana;

/// <summary>Those of Grafana's transformations that the InfluxQL dashboards use, with the options that they use.</summary>
internal static class Transformations
{
    public static List<Frame> Apply(List<Frame> frames, JsonNode? step)
    {
        string? only = (string?)step!["filter"]?["options"];
        ILookup<bool, Frame> chosen = frames.ToLookup(frame => only is null || frame.RefId == only);
        return [.. Apply((string)step["id"]!, step["options"]!, [.. chosen[true]]), .. chosen[false]];
    }

    private static IEnumerable<Frame> Apply(string id, JsonNode options, Frame[] frames) => id switch
    {
        "organize" => frames.Select(frame => frame.Without(options["excludeByName"]!.AsObject().Single().Key)),
        "sortBy" =>
            frames.Select(frame => frame.TimeColumn < 0 ? frame : frame with { Rows = [.. frame.Rows.OrderBy(frame.TimeOf)] }),
        "joinByField" => frames is [Frame left, Frame right] ? [Join(left, right, (string)options["byField"]!)] : frames,
        "partitionByValues" => frames.Take(1).SelectMany(frame => frame.SplitBy((string)options["fields"]![0]!)),
        _ => throw new NotSupportedException(id),
    };

    private static Frame Join(Frame left, Frame right, string key)
    {
        Frame added = right.Without(key);
        ILookup<object?, object?[]> byKey = right[key].Zip(added.Rows).ToLookup(pair => pair.First, pair => pair.Second);
        return new Frame(
            "joined",
            [.. left.Columns, .. added.Columns],
            [.. left[key].Zip(left.Rows).SelectMany(
                pair => byKey[pair.First].Select(row => (object?[])[.. pair.Second, .. row]))]);
    }
}

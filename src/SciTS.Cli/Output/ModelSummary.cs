using SciTS.Dataflow.Reports;
using SciTS.Dataflow.Results;

namespace SciTS.Cli.Output;

internal static class ModelSummary
{
    public static void Print(Outcome outcome, bool asJson)
    {
        var text = new OutcomeText(outcome);
        if (asJson)
        {
            Console.WriteLine(outcome.ToJson());
        }
        else
        {
            Tables.Print(
                text.Headline,
                ["Component", "Nodes", "Busy", "Busiest node", "Mean wait"],
                text.Loads.Select(row => (string[])[row.Title, row.Nodes, row.Mean, row.Top, row.Wait]));
            Console.WriteLine(text.Limit);
        }

        Messages.Warning(text.Warnings);
    }

    public static void Print(SweepOutcome result, bool asJson)
    {
        var text = new SweepText(result);
        if (asJson)
        {
            Console.WriteLine(result.ToJson());
        }
        else
        {
            Tables.Print(text.Headline, text.Columns, text.Rows);
        }

        Messages.Warning(text.Warnings);
    }
}

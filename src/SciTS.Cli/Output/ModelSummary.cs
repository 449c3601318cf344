using SciTS.Dataflow.Reports;
using SciTS.Dataflow.Results;

namespace SciTS.Cli.Output;

internal static class ModelSummary
{
    public static void Print(Outcome outcome, bool asJson)
    {
        var verdict = new Verdict(outcome);
        if (asJson)
        {
            Console.WriteLine(outcome.ToJson());
        }
        else
        {
            Tables.Print(
                verdict.Headline,
                ["Component", "Nodes", "Busy", "Busiest node", "Mean wait"],
                verdict.Loads.Select(row => (string[])[row.Title, row.Nodes, row.Mean, row.Top, row.Wait]));
            Console.WriteLine(verdict.Limit);
        }

        Messages.Warning(verdict.Warnings);
    }
}

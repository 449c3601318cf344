using MathNet.Numerics.Distributions;
using SciTS.Benchmark.Reports;
using SciTS.Benchmark.Reports.Judging;
using SciTS.Benchmark.Results;

namespace SciTS.Reports.Tests;

[Trait("Suite", "Fast")]
public sealed class RoundsTests
{
    private const string Tie = "It is too close to call between a and b.";

    [Theory]
    [InlineData(new double[] { 130, 131, 129, 130, 130 }, "Take b: it is best for writing.")]
    [InlineData(new double[] { 80, 210, 95, 180, 130 }, Tie)]
    [InlineData(new double[] { 130 }, Tie)]
    public void The_same_lead_wins_only_if_the_rounds_agree(double[] rates, string headline) =>
        Assert.Equal(headline, Join(Results([.. Rounds("a", 100, 99, 101, 100, 100), .. Rounds("b", rates)])).Verdict.Headline);

    [Theory]
    [InlineData(109, Tie)]
    [InlineData(111, "Take b: it is best for writing.")]
    public void A_lead_under_a_tenth_is_a_tie_however_sure(double rate, string headline) => Assert.Equal(
        headline,
        Join(Results([.. Rounds("a", [.. Enumerable.Repeat(100.0, 50)]), .. Rounds("b", [.. Enumerable.Repeat(rate, 50)])]))
            .Verdict.Headline);

    [Fact]
    public void Equal_databases_seldom_have_a_winner_or_a_regression_however_many_steps_are_compared()
    {
        var random = new Random(18);
        BenchmarkResults[] runs = [.. Enumerable.Range(0, 100).Select(_ => Results([.. Noisy("a"), .. Noisy("b")]))];

        Assert.InRange(runs.Count(run => Join(run).Verdict.Headline != Tie), 0, 5);
        Assert.InRange(runs.Chunk(2).Count(pair => Join(pair).CheckForRegressions(0).Regressions.Count > 0), 0, 3);

        IEnumerable<RunResult> Noisy(string name) => Enumerable.Range(1, 3).Select(round =>
            Run(name, [.. Enumerable.Range(1, 20).Select(clients => Write(Draw(), clients: clients))]) with { Round = round });

        double Draw() => 100 * Math.Exp(Normal.Sample(random, 0, Noise.OfTimes.BetweenRounds));
    }

    [Theory]
    [InlineData(5, 15, 15, 10, true)] // Every query is slower.
    [InlineData(1, 15, 15, 10, false)] // A single round hides that.
    [InlineData(5, 15, 15, 60, false)] // It is sure, but tolerated.
    [InlineData(5, 14, 10, 10, false)] // Some queries were delayed, as by a busy neighbour.
    [InlineData(5, 20, 10, 10, true)] // They were delayed by more than a neighbour explains.
    [InlineData(5, 10, 15, 10, false)] // The figure itself is no worse.
    public void The_gate_needs_a_mean_or_a_lower_quartile_beyond_chance(
        int rounds, double mean, double quartile, double percent, bool regresses)
    {
        RegressionCheck check = Join(Asked(10, 10), Asked(mean, quartile)).CheckForRegressions(percent);

        Assert.Equal((regresses, rounds == 1), (check.Regressions.Count > 0, check.UsedNoiseFloor));

        BenchmarkResults Asked(double ms, double p25)
        {
            RunResult run = Run("a", Ask(ms) with { LatencyMs = Latency(ms) with { P25 = p25 } });
            return Results([.. Enumerable.Range(1, rounds).Select(round => run with { Round = round })]);
        }
    }

    [Fact]
    public void Runs_of_one_set_up_are_pooled_so_the_luckiest_does_not_win()
    {
        Verdict verdict = Join(Results(Rounds("a", 100)), Results(Rounds("a", 400)), Results(Rounds("b", 200, 200))).Verdict;

        Assert.Equal(Tie, verdict.Headline);
        Assert.Contains("a 200 rows/s", verdict.Outcomes.Single());
        Assert.Contains("This holds for 1,000 rows of 10 sensors, and rests on 2 rounds.", verdict.Grounds);
    }

    [Fact]
    public void An_interruption_keeps_the_rounds_before_it()
    {
        RunResult cutShort = Run("a", Write(1) with { Verified = false }) with { Round = 3 };

        Verdict verdict = Join(Results([.. Rounds("a", 100, 100), cutShort]) with { Interrupted = true }).Verdict;

        Assert.Contains("a 100 rows/s", verdict.Outcomes.Single());
    }

    [Fact]
    public void Settling_counts_in_the_cost_of_loading()
    {
        static RunResult Loaded(string name, double seconds) =>
            Run(name, Write(100) with { Settling = new Settling(seconds, Finished: true, ServerCpuSeconds: null) });

        Verdict verdict = Join(Results(Loaded("a", 30), Loaded("b", 0))).Verdict;

        Assert.StartsWith("Loading until settled -> b; 100 rows/s", verdict.Outcomes.Last());
        Assert.StartsWith("Take b", verdict.Headline);
    }

    [Fact]
    public void A_sweep_is_judged_at_its_largest_size_and_says_where_the_choice_changes()
    {
        Verdict verdict = Join(AtSize(10, 900, 100), AtSize(100, 900, 100), AtSize(1_000, 100, 900)).Verdict;

        Assert.StartsWith("Take b", verdict.Headline);
        Assert.Contains("The choice changes from a at 100 sensors to b at 1,000.", verdict.Grounds);
        Assert.Empty(verdict.Caveats);
    }

    [Fact]
    public void A_size_at_which_a_database_was_not_measured_decides_nothing()
    {
        BenchmarkResults small = AtSize(10, 100, 300);
        Verdict verdict = Join(small with { Runs = [.. small.Runs, .. Rounds("c", 900)] }, AtSize(100, 900, 100)).Verdict;

        Assert.StartsWith("Take c", verdict.Headline);
        Assert.Equal(["There is no figure for c at 100 sensors, so that size decides nothing."], verdict.Caveats);
    }

    [Theory]
    [InlineData(0, "Take b: it is best for writing.")]
    [InlineData(1, Tie)]
    public void A_database_that_was_resumed_alone_needs_a_larger_lead(int sitting, string headline)
    {
        IEnumerable<RunResult> later = Rounds("b", 130, 131, 129, 130, 130).Select(run => run with { Sitting = sitting });

        Assert.Equal(headline, Join(Results([.. Rounds("a", 100, 99, 101, 100, 100), .. later])).Verdict.Headline);
    }

    [Fact]
    public void Editions_are_not_pooled()
    {
        RunResult run = Run("a", Write(100)) with { Edition = "Apache" };

        Assert.True(Join(Results(run), Results(run with { Edition = "Community" })).Verdict.IsComparison);
    }

    [Fact]
    public void Folders_of_one_name_are_told_apart_by_their_parents()
    {
        using var folder = new TempFolder();
        string monday = folder.Save("monday/out", Results(Rounds("a", 100)));
        string friday = folder.Save("friday/out", Results(Rounds("a", 300)));

        Assert.StartsWith("Take a (friday/out):", Report.Load([monday, friday]).Apart().Verdict.Headline);
    }

    [Fact]
    public void Results_with_rounds_open_and_join_those_of_the_first_release()
    {
        Verdict verdict = Report.Load([FormatOne, WithRounds]).Verdict;

        Assert.Contains(verdict.Outcomes, line => line.StartsWith("Loading until settled", StringComparison.Ordinal));
        Assert.Contains("1 to 3 rounds", string.Concat(verdict.Grounds));
    }

    [Theory]
    [InlineData(DoubtKind.BusyMachine, "other processes took up to 40%")]
    [InlineData(DoubtKind.StealTime, "(steal time) up to 9%")]
    [InlineData(DoubtKind.ShortSteps, "1 of 1 step lasted under a second")]
    [InlineData(DoubtKind.Drift, "a took 50% longer in round 3 than in round 1")]
    [InlineData(DoubtKind.FitsInMemory, "80.0 kB at most for a")]
    public void Each_doubt_is_raised_alone(DoubtKind kind, string words)
    {
        var quiet = new MachineLoad(Seconds: 10, StealPercent: 1, OtherCpuPercent: 5, ServerCpuSeconds: 8, DiskReadBytes: 0);
        RunResult[] runs = kind switch
        {
            DoubtKind.BusyMachine => [Run("a", Write(100) with { Load = quiet with { OtherCpuPercent = 40 } })],
            DoubtKind.StealTime => [Run("a", Write(100) with { Load = quiet with { StealPercent = 9 } })],
            DoubtKind.ShortSteps => [Run("a", Ask(2) with { Load = quiet }).Sized(1e7)],
            DoubtKind.Drift => [.. Rounds("a", 150, 120, 100), .. Rounds("b", 100, 110, 95)],
            _ => [Run("a").Sized(80)],
        };

        Doubt doubt = Assert.Single(Doubts.About(Results(runs)));

        Assert.Equal(kind, doubt.Kind);
        Assert.Contains(words, doubt.Text);
    }

    [Fact]
    public void A_doubt_about_one_part_of_a_report_says_which_and_whether_there_are_more()
    {
        Doubt shortSteps = new(DoubtKind.ShortSteps, "Short.");
        BenchmarkResults small = AtSize(10, 100, 900) with { Warnings = [new(DoubtKind.BusyMachine, "Busy."), shortSteps] };
        BenchmarkResults middle = AtSize(100, 100, 900) with { Warnings = [shortSteps] };

        Assert.Equal(["Busy.", "Short."], Join(small).Verdict.Caveats);
        Assert.Equal(
            [
                "Busy. This concerns the workload sample with 10 sensors, from run1.",
                "Short. This concerns the workload sample with 100 sensors, from run2. The report lists 1 more such warning.",
            ],
            Join(small, middle, AtSize(1_000, 100, 900)).Verdict.Caveats);
    }

    [Theory]
    [InlineData("postgres://127.0.0.1/scits", "The data fits in memory")]
    [InlineData("postgres://db.example/scits", "The data may fit in memory")]
    public void Only_the_memory_of_this_machine_is_known(string address, string start) =>
        Assert.StartsWith(start, Assert.Single(Doubts.About(Results(Run("a").Sized(80) with { Address = address }))).Text);
}

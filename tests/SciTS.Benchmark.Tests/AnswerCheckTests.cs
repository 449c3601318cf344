using SciTS.Benchmark.Verification;

namespace SciTS.Benchmark.Tests;

[Trait("Suite", "Fast")]
public class AnswerCheckTests
{
    private static readonly AnswerRow A = new(0, 2, 1.5);
    private static readonly AnswerRow B = new(Micros.Second, 2, 2.5);
    private static readonly AnswerRow C = new(0, 10, null);

    public static TheoryData<AnswerRow[], string> WrongAnswers => new()
    {
        { [A, B], "Row 3 differs.\n  expected: time=1970-01-01T00:00:00Z sensor=10 value=none\n  received: no row" },
        { [A, B, C, C], "Row 4 differs.\n  expected: no row" },
        { [B, A, C], "Row 1 differs." },
        { [A, B with { Value = 2.52 }, C], "received: time=1970-01-01T00:00:01Z sensor=2 value=2.52" },
        { [A, B with { Value = double.NaN }, C], "value=NaN" },
        { [A, B with { Value = null }, C], "Row 2 differs." },
        { [A, B with { Time = B.Time + 1 }, C], "00:00:01.000001Z" },
        { [A, B with { Max = 1 }, C], "Row 2 differs." },
        { [A, B, C with { Value = 0 }], "Row 3 differs." },
        { [A, B, C with { Sensor = 11 }], "sensor=11" },
    };

    [Fact]
    public void Sensors_may_come_in_any_order_and_values_within_their_tolerance() =>
        Assert.Null(Check([C, A, B with { Value = 2.505 }]));

    [Theory]
    [MemberData(nameof(WrongAnswers))]
    public void Any_other_change_is_named(AnswerRow[] answer, string expected) => Assert.Contains(expected, Check(answer));

    private static string? Check(AnswerRow[] answer) =>
        AnswerCheck.FirstDifference(new RawQuery(default, []), [new(A), new(B, Tolerance: 0.01), new(C)], answer);
}

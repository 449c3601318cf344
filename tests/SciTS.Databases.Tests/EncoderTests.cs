using System.Buffers.Binary;
using System.Globalization;
using System.Text;
using CsCheck;
using SciTS.Databases.ClickHouse;
using SciTS.Databases.InfluxDb;
using SciTS.Databases.Postgres;
using SciTS.Databases.Shared;
using Row = (long Time, long Sensor, long ValueBits);

namespace SciTS.Databases.Tests;

[Trait("Suite", "Fast")]
public sealed class EncoderTests
{
    private static readonly Gen<double> AnyFiniteValue = Gen.OneOf(
        Gen.Long.Select(BitConverter.Int64BitsToDouble).Where(double.IsFinite),
        Gen.Long.Select(whole => (double)whole),
        Gen.OneOfConst(0.0, -0.0, double.Epsilon, double.MinValue, -2.2250738585072014E-308, long.MaxValue, long.MinValue));

    private static readonly Gen<(long, long, double)[]> AnySamples =
        Gen.Select(Gen.OneOf(Gen.Const(T0), Gen.Long[0, Micros.MaxTime]), Gen.Long, AnyFiniteValue).Array[0, 300];

    [Fact]
    public void Line_protocol_has_whole_values_without_a_suffix()
    {
        using SampleBatch batch = BatchOf([(T0, 1, 2147483647), (T0, 2, -0.25), (5, 3, 1e300)]);

        Assert.Equal(
            """
            samples,sensor_id=1 value=2147483647 1640995200000000
            samples,sensor_id=2 value=-0.25 1640995200000000
            samples,sensor_id=3 value=1E+300 5

            """,
            Encoding.UTF8.GetString(new LineEncoder(SampleTable.Monitoring).Encode(batch)));
    }

    [Fact]
    public void Line_protocol_keeps_every_bit() => AssertRoundTrip(new LineEncoder(SampleTable.Benchmark), bytes =>
        from line in Encoding.UTF8.GetString(bytes).Split('\n').SkipLast(1)
        let parts = line.Split(' ', '=')
        select (Integer(parts[4]), Integer(parts[1]), BitConverter.DoubleToInt64Bits(
            double.Parse(parts[3], CultureInfo.InvariantCulture))));

    [Fact]
    public void Binary_COPY_keeps_every_bit() => AssertRoundTrip(new CopyEncoder(), bytes =>
    {
        Assert.Equal("5047434F50590AFF0D0A000000000000000000" + "FFFF", Convert.ToHexString([.. bytes[..19], .. bytes[^2..]]));
        return bytes[19..^2].Chunk(38).Select(
            row => (Field(row, 0) + Micros.FromUtc(new DateTime(2000, 1, 1)), Field(row, 1), Field(row, 2)));

        static long Field(byte[] row, int index) => BinaryPrimitives.ReadInt64BigEndian(row.AsSpan(6 + (12 * index)));
    });

    [Fact]
    public void A_Native_block_keeps_every_bit() => AssertRoundTrip(new NativeEncoder(), bytes =>
    {
        using var block = new BinaryReader(new MemoryStream(bytes));
        Assert.Equal(3, block.Read7BitEncodedInt());
        int rows = block.Read7BitEncodedInt();
        return Column("time", "DateTime64(6, 'UTC')").Zip(Column("sensor_id", "Int64"), Column("value", "Float64"));

        long[] Column(string name, string type)
        {
            Assert.Equal((name, type), (block.ReadString(), block.ReadString()));
            return [.. Enumerable.Range(0, rows).Select(_ => block.ReadInt64())];
        }
    });

    [Fact]
    public void A_second_batch_allocates_nothing()
    {
        using SampleBatch batch = BatchOf(Ids(0, 5000).Select(row => (T0 + row, row, row / 4.0)));
        BatchEncoder[] encoders = [new LineEncoder(SampleTable.Benchmark), new CopyEncoder(), new NativeEncoder()];
        foreach (BatchEncoder encoder in encoders)
        {
            encoder.Encode(batch);
            long before = GC.GetAllocatedBytesForCurrentThread();
            encoder.Encode(batch);
            Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 1000);
        }
    }

    private static long Integer(string text) => long.Parse(text, CultureInfo.InvariantCulture);

    /// <summary>One encoder takes all batches, under a culture that writes numbers in another way.</summary>
    private static void AssertRoundTrip(
        BatchEncoder encoder, Func<byte[], IEnumerable<Row>> decode) => AnySamples.ForAll(200, samples =>
    {
        using SampleBatch batch = BatchOf(samples);
        CultureInfo original = CultureInfo.CurrentCulture;
        CultureInfo.CurrentCulture = OddCulture;
        byte[] bytes = [.. encoder.Encode(batch)];
        CultureInfo.CurrentCulture = original;

        Assert.Equal(
            samples.Select(sample => (sample.Item1, sample.Item2, BitConverter.DoubleToInt64Bits(sample.Item3))), decode(bytes));
    });
}

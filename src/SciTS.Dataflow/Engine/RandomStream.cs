using MathNet.Numerics.Random;

namespace SciTS.Dataflow.Engine;

/// <summary>Random numbers for one use. Each use has its own, so two designs with one seed see the same triggers.</summary>
internal sealed class RandomStream(int seed)
{
    private readonly Xoshiro256StarStar random = new(seed, threadSafe: false);

    public RandomStream Split() => new(random.Next());

    public bool Chance(double probability) => random.NextDouble() < probability;

    public int Below(int count) => (int)(random.NextDouble() * count);

    /// <summary>Uniform, from 1 - <paramref name="share"/> to 1 + <paramref name="share"/>.</summary>
    public double AroundOne(double share) => 1 + (share * ((2 * random.NextDouble()) - 1));

    public double Exponential(double mean) => -mean * Math.Log(1 - random.NextDouble());
}

namespace SciTS.Core;

/// <summary>A time in which values may be missing.</summary>
/// <param name="Sensor">The sensor that lacks them, or the one that stands for its whole source.</param>
/// <param name="From">The last moment of which all is known.</param>
/// <param name="Until">The first moment of which all is known again.</param>
public readonly record struct Gap(long Sensor, long From, long Until, string Reason);

namespace SciTS.Recordings;

/// <summary>What the columns beside the time hold.</summary>
/// <param name="Sensor">The sensors' names in a long file; null in a wide one.</param>
/// <param name="Values">From left to right.</param>
internal sealed record ColumnRoles(int? Sensor, int[] Values, int? Unit);

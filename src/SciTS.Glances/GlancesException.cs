namespace SciTS.Glances;

/// <summary>Glances gave no sample. The message is one sentence, and holds no secret.</summary>
public sealed class GlancesException(string message) : Exception(message);

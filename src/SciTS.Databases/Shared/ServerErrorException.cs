namespace SciTS.Databases.Shared;

/// <summary>A server's error in full, as the cause of the sentence that the user sees.</summary>
internal sealed class ServerErrorException(string text) : Exception(text);

namespace SciTS.Databases;

/// <summary>A server's error in full, as the cause of the sentence that the user sees.</summary>
internal sealed class ServerComplaint(string text) : Exception(text);

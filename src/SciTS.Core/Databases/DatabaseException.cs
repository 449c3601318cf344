namespace SciTS.Core;

public enum DatabaseFault
{
    /// <summary>No answer, a broken connection, or a server that is overloaded or starting. A retry may cure it.</summary>
    Unavailable,

    /// <summary>Login, rights, version, a missing database or a server limit: someone has to change a setting.</summary>
    Setup,

    /// <summary>The server will never take these rows or this query.</summary>
    Refused,
}

/// <summary>The message is one sentence for the user. It names the database and holds no secret.</summary>
public sealed class DatabaseException(DatabaseFault fault, string message, Exception? cause = null) : Exception(message, cause)
{
    public DatabaseFault Fault { get; } = fault;
}

namespace SciTS.Gateway.Spool;

/// <summary>Rows that wait for one database. A delivery that is neither settled nor withdrawn comes again as it was.</summary>
internal interface IRowQueue
{
    /// <summary>The rows of the last <see cref="Next"/>.</summary>
    SpoolRows Rows { get; }

    /// <summary>Whether the last <see cref="Next"/> left rows behind.</summary>
    bool HasMore { get; }

    /// <summary>Loads the delivery that is still pending, or else a new one of up to <paramref name="mostRows"/> rows.</summary>
    /// <returns>Null if nothing is waiting.</returns>
    DeliveryKey? Next(StreamKind stream, int mostRows);

    /// <summary>Counts the delivery in the ledger, and moves past it.</summary>
    void Settle(StreamKind stream, DeliveryTally tally);

    /// <summary>Frees the rows of a delivery that was refused, so that they can go in smaller ones.</summary>
    void Withdraw(StreamKind stream, DeliveryKey key);
}

/// <summary>How a delivery differed from the plain storing of all its rows.</summary>
/// <param name="Repeats">Rows that the database had already.</param>
/// <param name="Added">Rows that were stored beside them, such as the gaps for those that were refused.</param>
internal readonly record struct DeliveryTally(int Repeats, int Refused, int Added);

using System.Collections;
using System.Data.Common;
using System.Globalization;
using System.Numerics;

namespace SciTS.Databases.DuckDb;

/// <summary>A row that came through a sharing socket, in the form in which a driver hands one to a callback.</summary>
internal sealed class SharedRow(object[] cells) : DbDataReader
{
    public override int FieldCount => cells.Length;

    public override int Depth => 0;

    public override bool HasRows => true;

    public override bool IsClosed => false;

    public override int RecordsAffected => -1;

    public override object this[int ordinal] => cells[ordinal];

    public override object this[string name] => throw new NotSupportedException();

    public override object GetValue(int ordinal) => cells[ordinal];

    public override int GetValues(object[] values)
    {
        cells.CopyTo(values, 0);
        return cells.Length;
    }

    public override bool IsDBNull(int ordinal) => cells[ordinal] is DBNull;

    public override T GetFieldValue<T>(int ordinal) => cells[ordinal] switch
    {
        T same => same,
        BigInteger large => (T)Convert.ChangeType((decimal)large, typeof(T), CultureInfo.InvariantCulture),
        object other => (T)Convert.ChangeType(other, typeof(T), CultureInfo.InvariantCulture),
    };

    public override bool GetBoolean(int ordinal) => GetFieldValue<bool>(ordinal);

    public override byte GetByte(int ordinal) => GetFieldValue<byte>(ordinal);

    public override char GetChar(int ordinal) => GetFieldValue<char>(ordinal);

    public override DateTime GetDateTime(int ordinal) => GetFieldValue<DateTime>(ordinal);

    public override decimal GetDecimal(int ordinal) => GetFieldValue<decimal>(ordinal);

    public override double GetDouble(int ordinal) => GetFieldValue<double>(ordinal);

    public override float GetFloat(int ordinal) => GetFieldValue<float>(ordinal);

    public override Guid GetGuid(int ordinal) => GetFieldValue<Guid>(ordinal);

    public override short GetInt16(int ordinal) => GetFieldValue<short>(ordinal);

    public override int GetInt32(int ordinal) => GetFieldValue<int>(ordinal);

    public override long GetInt64(int ordinal) => GetFieldValue<long>(ordinal);

    public override string GetString(int ordinal) => GetFieldValue<string>(ordinal);

    public override Type GetFieldType(int ordinal) => cells[ordinal].GetType();

    public override string GetDataTypeName(int ordinal) => throw new NotSupportedException();

    public override string GetName(int ordinal) => throw new NotSupportedException();

    public override int GetOrdinal(string name) => throw new NotSupportedException();

    public override long GetBytes(int ordinal, long dataOffset, byte[]? buffer, int bufferOffset, int length) =>
        throw new NotSupportedException();

    public override long GetChars(int ordinal, long dataOffset, char[]? buffer, int bufferOffset, int length) =>
        throw new NotSupportedException();

    public override IEnumerator GetEnumerator() => throw new NotSupportedException();

    public override bool NextResult() => throw new NotSupportedException();

    public override bool Read() => throw new NotSupportedException();
}

# Turns InfluxDB's answer to "SHOW FIELD KEYS; SELECT * FROM /.*/ GROUP BY *" into line protocol.

# As text, because a double cannot hold these numbers.
def nanoseconds:
    capture("(?<whole>[^.Z]+)\\.?(?<fraction>[0-9]*)Z")
    | (.whole + "Z" | fromdate | tostring) + (.fraction + "000000000")[:9];

def literal($type):
    if $type == "string" then "\"" + gsub("(?<special>[\"\\\\])"; "\\" + .special) + "\""
    elif $type == "integer" then "\(.)i"
    else tostring end;

(.results[0].series | map({key: .name, value: (.values | map({key: .[0], value: .[1]}) | from_entries)}) | from_entries) as $types
| .results[1].series[]
| . as $series
| ([.name] + (.tags // {} | to_entries | map(select(.value != "") | "\(.key)=\(.value)")) | join(",")) as $key
| .values[]
| . as $row
| [range(1; length) | select($row[.] != null) | $series.columns[.] as $field
    | "\($field)=\($row[.] | literal($types[$series.name][$field]))"] as $fields
| "\($key) \($fields | join(",")) \($row[0] | nanoseconds)"

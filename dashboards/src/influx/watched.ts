import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { Sensors, regexOf } from '../sensors';

export interface Entry {
  id: string;
  name: string;
}

/** Reads what `scits query sensors` prints. An alert rule has no variables, so InfluxQL's rules name ids. */
export function readCatalog(path: string): Entry[] {
  const mistake = (cause: string) => new Error(`${path}: ${cause}. Write the file with \`scits query sensors\`.`);
  let rows: Record<string, string>[];
  try {
    rows = parse(readFileSync(path), {
      columns: (header: string[]) => header.map((name) => name.toLowerCase()),
      record_delimiter: ['\r\n', '\n', '\r'],
      bom: true,
      trim: true,
      skip_empty_lines: true,
      skip_records_with_empty_values: true,
    });
  } catch (error) {
    throw mistake(error instanceof Error ? error.message : String(error));
  }

  if (rows.length === 0) {
    throw mistake('it lists no sensor');
  }

  return rows.map(({ sensor_id: id, name }, index) => {
    if (!id || !name || !/^[0-9]+$/.test(id)) {
      throw mistake(`row ${index + 1} lacks a sensor_id or a name, or no comma divides them`);
    }

    return { id, name };
  });
}

export const matching = (catalog: Entry[], sensors: Sensors[]) =>
  catalog.filter(({ name }) => sensors.some(({ pattern }) => new RegExp(`^${regexOf(pattern)}$`).test(name)));

export const idPattern = (entries: Entry[]) => `/^(${entries.map(({ id }) => id).join('|')})$/`;

export const nameTemplate = (entries: Entry[]) =>
  entries.map(({ id, name }) => `{{ if eq (index $labels "sensor_id") "${id}" }}{{ ${JSON.stringify(name)} }}{{ end }}`).join('');

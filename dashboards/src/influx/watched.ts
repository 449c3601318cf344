import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { Sensors, regexOf } from '../sensors';

export interface Entry {
  id: string;
  name: string;
}

/** Reads what `scits query sensors` prints. An alert rule has no variables, so InfluxQL's rules name ids. */
export function readCatalog(path: string): Entry[] {
  const rows: Record<string, string>[] = parse(readFileSync(path), { columns: true, bom: true, skip_empty_lines: true });
  return rows.map(({ sensor_id: id, name }, index) => {
    if (id === undefined || name === undefined || !/^[0-9]+$/.test(id)) {
      throw new Error(`${path}: row ${index + 1} lacks a sensor_id or a name. Write the file with \`scits query sensors\`.`);
    }

    return { id, name };
  });
}

export const matching = (catalog: Entry[], sensors: Sensors[]) =>
  catalog.filter(({ name }) => sensors.some(({ pattern }) => new RegExp(`^${regexOf(pattern)}$`).test(name)));

export const idPattern = (entries: Entry[]) => `/^(${entries.map(({ id }) => id).join('|')})$/`;

export const nameTemplate = (entries: Entry[]) =>
  entries.map(({ id, name }) => `{{ if eq (index $labels "sensor_id") "${id}" }}{{ ${JSON.stringify(name)} }}{{ end }}`).join('');

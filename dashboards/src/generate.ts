// Writes the folder `generated`. With --check it writes nothing, and fails if the folder is out of date.
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { alertFile } from './alerts';
import { dashboardOf } from './board';
import { daqHealth } from './boards/daq-health';
import { dataflow } from './boards/dataflow';
import { gateway } from './boards/gateway';
import { slowControl } from './boards/slow-control';
import type { Dialect } from './dialect';
import { influxDialect } from './influx/dialect';
import { readCatalog } from './influx/watched';
import { sqlDialect } from './sql/dialect';
import { clickHouse, postgres } from './sql/flavour';

const FOLDER = join(__dirname, '../generated');
const BOARDS = [daqHealth, dataflow, slowControl, gateway];

/** Each file's path and text. */
function generate(): Map<string, string> {
  const listed = readCatalog(join(__dirname, '../influxdb-sensors.csv'));
  // A dialect collects the variables of one dashboard, so each gets its own.
  const dialects: Record<string, () => Dialect> = {
    clickhouse: () => sqlDialect(clickHouse),
    postgres: () => sqlDialect(postgres),
    influxdb: () => influxDialect(listed),
  };
  const files = new Map<string, string>();
  const add = (path: string, content: object) => files.set(join(FOLDER, path), `${JSON.stringify(content, null, 2)}\n`);
  for (const [database, newDialect] of Object.entries(dialects)) {
    add(`${database}/alerts.json`, alertFile(newDialect()));
    for (const define of BOARDS) {
      const db = newDialect();
      const board = define(db);
      add(`${database}/dashboards/${board.name}.json`, dashboardOf(db, board));
    }
  }

  return files;
}

function check(files: Map<string, string>): void {
  const present = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.json'));
  const stale = [...new Set([...files.keys(), ...present.map((path) => join(FOLDER, path))])]
    .filter((path) => !existsSync(path) || readFileSync(path, 'utf8') !== files.get(path));
  if (stale.length > 0) {
    console.error(`These are not what the generator gives. Run \`npm run generate\` in dashboards.\n${stale.join('\n')}`);
    process.exitCode = 1;
  }
}

function write(files: Map<string, string>): void {
  for (const [path, text] of files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

try {
  (process.argv.includes('--check') ? check : write)(generate());
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
}

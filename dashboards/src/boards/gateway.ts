import type { Board } from '../board';
import type { Dialect } from '../dialect';
import { Panels, UP_OR_DOWN, asCounts, colours } from '../panels';
import { databases, gateways, sources } from '../sensors';

export function gateway(db: Dialect): Board {
  const panels = new Panels(db, '10s');
  const ledger = (title: string, figure: string) =>
    panels.latestByName(title, databases(figure)).unit('locale').span(6).height(6);
  return {
    name: 'gateway',
    title: 'Gateway',
    variables: [],
    rows: {
      Now: [
        panels.faultTile('Sources down', 'down', sources('up')).span(5),
        panels.faultTile('Unreadable sensors', 'last', sources('failed_sensors')).span(5)
          .description("Sensors that the config asks for, but that their server does not give. The gateway's log names them."),
        panels.faultTile('Spools failing', 'down', gateways('spool.up')).span(4),
        panels.faultTile('Databases down', 'down', databases('up')).span(5)
          .description('"No news" means that the gateway has stopped, or cannot write to the database that Grafana reads.'),
        panels.lossTile('Dropped rows', databases('dropped.*')).span(5),
      ],
      Sources: [
        panels.statesByName('Sources', 'min', sources('up'), UP_OR_DOWN).span(24).height(7),
        panels.linesByName('Values received', 'rate', sources('received')).unit('cps').span(8),
        asCounts(panels.linesByName('Gaps', 'increase', sources('gaps'))).span(8)
          .description("Stretches that the gateway missed, and that the server's history did not fill."),
        asCounts(panels.linesByName('Values fetched from history', 'increase', sources('backfilled'))).span(8),
      ],
      'The ledger: received = stored + waiting + dropped': [
        ledger('Received', 'received'),
        ledger('Stored', 'stored'),
        ledger('Waiting', 'waiting'),
        ledger('Dropped', 'dropped.*').thresholds(colours('green', [1, 'red']))
          .description('Evicted from a full spool, refused by the database, or damaged on disk.'),
      ],
      Databases: [
        panels.statesByName('Databases', 'min', databases('up'), UP_OR_DOWN).span(24),
        panels.linesByName('Backlog', 'max', databases('waiting')).unit('short').span(8)
          .description('Rows that wait in the spool. They are safe until it is full.'),
        panels.linesByName('Lag', 'max', databases('lag_seconds')).unit('s')
          .span(8).description('The age of the oldest waiting row.'),
        panels.linesByName('Spool', 'max', { pattern: 'scits.*.spool.*bytes', label: '\\1 \\2bytes' }).unit('bytes').span(8),
        panels.linesByName('Rows stored', 'rate', databases('stored')).unit('cps').span(12),
        asCounts(panels.linesByName('Rows dropped', 'increase', databases('dropped.*'))).span(12),
      ],
    },
  };
}

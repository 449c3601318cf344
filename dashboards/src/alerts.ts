import { QueryBuilder, RuleBuilder } from '@grafana/grafana-foundation-sdk/alerting';
import { TypeReduceBuilder, TypeThresholdBuilder } from '@grafana/grafana-foundation-sdk/expr';
import { uidOf } from './board';
import { DATASOURCE_UID, Dialect, Target, Watched } from './dialect';
import { Sensors, databases, gateways, receivers, sources } from './sensors';

interface Alert {
  name: string;
  title: string;
  /** What to do about it. */
  advice: string;
  /** The window that is measured. */
  seconds: number;
  /** It fires above this. */
  limit?: number;
  firesOnSilence?: boolean;
}

const ALERTS: (Alert & { measure: Watched; sensors: Sensors[] })[] = [
  {
    name: 'packet-loss',
    title: 'Packet loss',
    advice: 'Detector data was lost in the last minute. The dashboard DAQ health shows where.',
    measure: 'increase',
    sensors: ['Sequence.MissingEvents', 'LostPackets', 'InvalidPackets', 'WrongSourcePort', 'UnsavedPackets', 'UnwrittenBytes']
      .map((counter) => receivers(`Total.${counter}`)),
    seconds: 60,
  },
  {
    name: 'source-down',
    title: 'Source down',
    advice: "The gateway cannot read this source; its log says why. " +
      "If no source is named, nothing at all reaches Grafana's database.",
    measure: 'down',
    sensors: [sources('up')],
    seconds: 30,
    firesOnSilence: true,
  },
  {
    name: 'gateway-stopped',
    title: 'Gateway stopped',
    advice: 'Nothing has come from this gateway for over a minute. It has stopped, or cannot reach this database.',
    measure: 'silent',
    sensors: [gateways('spool.up')],
    seconds: 86_400,
  },
  {
    name: 'growing-backlog',
    title: 'Growing backlog',
    advice: 'This database is down or too slow. Its rows wait in the spool, and are dropped once that is full.',
    measure: 'growth',
    sensors: [databases('lag_seconds')],
    seconds: 300,
    limit: 10,
  },
  {
    name: 'dropped-samples',
    title: 'Dropped samples',
    advice: 'Rows will never reach this database: the spool was full or damaged, or the database refused them.',
    measure: 'increase',
    sensors: [databases('dropped.*')],
    seconds: 300,
  },
  {
    name: 'sensor-alarm',
    title: 'Sensor alarm',
    advice: 'A sensor is out of range, frozen or stale. The dashboard Slow control names it.',
    measure: 'max',
    sensors: [gateways('alarms.active')],
    seconds: 30,
  },
];

const UNWATCHED: Alert = {
  name: 'unwatched',
  title: 'The alert rules overlook a sensor',
  advice: 'The rules name sensors by id, and there are new ones. Generate them again, as docs/dashboards.md says.',
  seconds: 60,
};

const EXPRESSION = { type: '__expr__', uid: '__expr__' };

function rule(alert: Alert, query: Target, subject?: string) {
  const step = (refId: string, datasourceUid: string, model: Target, seconds = 0) =>
    new QueryBuilder(refId).datasourceUid(datasourceUid).model(model).relativeTimeRange({ from: seconds, to: 0 });
  const { uid, title, condition, data, noDataState, execErrState, annotations, for: pending } = new RuleBuilder(alert.title)
    .uid(uidOf(alert.name))
    .withQuery(step('A', DATASOURCE_UID, query, alert.seconds))
    .withQuery(
      step('B', EXPRESSION.uid, new TypeReduceBuilder().refId('B').datasource(EXPRESSION).expression('A').reducer('last')))
    .withQuery(step('C', EXPRESSION.uid, new TypeThresholdBuilder().refId('C').datasource(EXPRESSION).expression('B')
      .conditions([{ evaluator: { type: 'gt', params: [alert.limit ?? 0] } }])))
    .condition('C')
    .forDuration('0s')
    .noDataState(alert.firesOnSilence ? 'Alerting' : 'OK')
    .execErrState(alert.firesOnSilence ? 'Alerting' : 'Error')
    .annotations({ summary: subject === undefined ? alert.title : `${alert.title}: ${subject}`, description: alert.advice })
    .build();
  return { uid, title, condition, data, for: pending, noDataState, execErrState, annotations };
}

/** A file for Grafana's provisioning, whose groups differ from those of the API that the SDK builds for. */
export function alertFile(db: Dialect) {
  const group = (name: string, interval: string, rules: object[]) => ({ orgId: 1, folder: 'SciTS', name, interval, rules });
  const rules = ALERTS.map((alert) => {
    const { target, nameTemplate } = db.watch(alert.measure, alert.sensors);
    return rule(alert, target, nameTemplate);
  });
  const unwatched = db.unwatched?.(ALERTS.flatMap(({ sensors }) => sensors));
  return {
    apiVersion: 1,
    groups: [group('Shift', '10s', rules), ...(unwatched ? [group('Upkeep', '5m', [rule(UNWATCHED, unwatched)])] : [])],
  };
}

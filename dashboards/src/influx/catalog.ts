import { QueryVariableBuilder, VariableRefresh } from '@grafana/grafana-foundation-sdk/dashboard';
import { CONDITIONS, DATASOURCE_UID, STANDING_ALARM_DAYS, VariableQuery } from '../dialect';
import { Sensors, regexOf, sources } from '../sensors';
import { hidden } from '../variables';

export const datasource = { type: 'influxdb', uid: DATASOURCE_UID };

export const variableQuery = (query: string): VariableQuery => ({ refId: 'variable', query });

/** A variable never comes last in a regular expression, where a backslash at its end would hide the closing slash. */
const isOneOf = (column: string, variable: string) => `${column} =~ /^\${${variable}:regex}$/`;

export const nameMatches = (patterns: string[]) => `"name" =~ /^(${patterns.map(regexOf).join('|')})$/`;

export const IS_ALARM_OR_CLEAR = "(kind = 'alarm' OR kind = 'clear')";

const newestAlarmEvents = (condition: string) => `(SELECT last(text) AS text, kind AS state FROM events
  WHERE ${IS_ALARM_OR_CLEAR} AND text =~ /^${condition} / AND time <= \${__to}ms
    AND time > \${__to}ms - ${STANDING_ALARM_DAYS}d GROUP BY sensor_id)`;

export const STANDING_ALARMS = `FROM ${CONDITIONS.map(newestAlarmEvents).join(', ')} WHERE state = 'alarm'`;

/**
 * InfluxQL has no join, so hidden variables turn names into ids. A search by name reads the whole catalog, so one
 * variable, `known`, finds all of a dashboard's patterns, and the others search only what it has found.
 */
export class Catalog {
  private readonly patterns = new Set<string>();
  private readonly variables = new Map<string, QueryVariableBuilder>();

  /** A condition on the catalog. */
  matching({ pattern, owner }: Sensors): string {
    this.patterns.add(owner === undefined ? pattern : `*${pattern}`);
    const start = owner === undefined ? '' : `\${${owner}:regex}`;
    return `${isOneOf('sensor_id', 'known')} AND "name" =~ /^${start}${regexOf(pattern)}$/`;
  }

  /** This and the next ones are conditions on any measurement. */
  ids(sensors: Sensors): string {
    const name = `${sensors.owner ?? 'all'}_${sensors.pattern}`.replaceAll(/[\W_]+/g, '_').replace(/_$/, '');
    return this.define(name, idVariable(name, this.matching(sensors)));
  }

  id(sensor: string): string {
    return this.define(`${sensor}_id`, idVariable(`${sensor}_id`, isOneOf('"name"', sensor)));
  }

  /** The sensor's events, and the gaps of its whole source. */
  ownEvents(sensor: string): string {
    const [own, source, up] = [this.id(sensor), `${sensor}_source`, `${sensor}_up`];
    this.define(source, hidden({ datasource }, source, variableQuery(`SELECT "source" FROM sensors WHERE ${own}`)));
    const isUp = this.define(up, idVariable(up, `${this.matching(sources('up'))} AND ${isOneOf('"source"', source)}`));
    return `(${own} OR (${isUp} AND kind = 'gap'))`;
  }

  alarmed(): string {
    return this.define('alarmed', hidden({ datasource }, 'alarmed', variableQuery(`SELECT sensor_id, text ${STANDING_ALARMS}`))
      .regex(ONLY_IDS).refresh(VariableRefresh.OnTimeRangeChanged));
  }

  helpers(): QueryVariableBuilder[] {
    return [idVariable('known', nameMatches([...this.patterns])), ...this.variables.values()];
  }

  private define(name: string, variable: QueryVariableBuilder): string {
    this.variables.set(name, variable);
    return isOneOf('sensor_id', name);
  }
}

/** A tag can be selected only beside a field, and Grafana lists the values of both. */
const ONLY_IDS = '/^[0-9]+$/';

const idVariable = (name: string, condition: string) =>
  hidden({ datasource }, name, variableQuery(`SELECT sensor_id, "name" FROM sensors WHERE ${condition}`)).regex(ONLY_IDS);

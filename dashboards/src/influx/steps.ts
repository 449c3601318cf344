// What InfluxQL cannot do, Grafana's transformations do to its tables.
import type { DataTransformerConfig } from '@grafana/grafana-foundation-sdk/dashboard';

export const NAMES = 'Names';

export const without = (column: string): DataTransformerConfig =>
  ({ id: 'organize', options: { excludeByName: { [column]: true } } });

export const sortedByTime: DataTransformerConfig = { id: 'sortBy', options: { sort: [{ field: 'Time' }] } };

/** Replaces the column `sensor_id` with the column `name` of the query NAMES. */
export const named: DataTransformerConfig[] = [
  { ...without('Time'), filter: { id: 'byRefId', options: NAMES } },
  { id: 'joinByField', options: { byField: 'sensor_id', mode: 'inner' } },
  without('sensor_id'),
];

export const splitByName: DataTransformerConfig =
  { id: 'partitionByValues', options: { fields: ['name'], keepFields: false, naming: { asLabels: true } } };

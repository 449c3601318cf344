import {
  QueryVariableBuilder, TextBoxVariableBuilder, VariableHide, VariableRefresh, VariableSort,
} from '@grafana/grafana-foundation-sdk/dashboard';
import type { Dialect, VariableQuery } from './dialect';
import { regexOf } from './sensors';

type Source = Pick<Dialect, 'datasource'>;

const queried = ({ datasource }: Source, name: string, query: VariableQuery) =>
  new QueryVariableBuilder(name).datasource(datasource).query(query).refresh(VariableRefresh.OnDashboardLoad);

export const choice = (db: Source, name: string, label: string, query: VariableQuery) =>
  queried(db, name, query).label(label).allowCustomValue(false).sort(VariableSort.NaturalAsc);

/** A choice among what the `*` of a pattern stands for. */
export const owner = (db: Dialect, name: string, label: string, pattern: string) =>
  choice(db, name, label, db.names({ pattern })).regex(`/^${regexOf(pattern)}$/`);

/** It stands for all that its query gives, so a saved link holds no stale value. */
export const hidden = (db: Source, name: string, query: VariableQuery) =>
  queried(db, name, query)
    .hide(VariableHide.HideVariable)
    .multi(true)
    .includeAll(true)
    .current({ text: ['All'], value: ['$__all'] });

export const textBox = (name: string, label: string, value = '') =>
  new TextBoxVariableBuilder(name).label(label).defaultValue(value).current({ text: value, value });

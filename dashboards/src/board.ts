import type { Builder } from '@grafana/grafana-foundation-sdk/cog';
import * as dashboard from '@grafana/grafana-foundation-sdk/dashboard';
import type { Dialect } from './dialect';
import type { Panel } from './panels';

export interface Board {
  /** The file's name, and the end of the uid, by which links find it. */
  name: string;
  title: string;
  variables: Builder<dashboard.VariableModel>[];
  /** Each row's title and panels. */
  rows: Record<string, Panel[]>;
}

export const uidOf = (name: string) => `scits-${name}`;

export function dashboardOf(db: Dialect, { name, title, variables, rows }: Board): dashboard.Dashboard {
  const builder = new dashboard.DashboardBuilder(title)
    .uid(uidOf(name))
    .tags(['scits'])
    .time({ from: 'now-15m', to: 'now' })
    .refresh('5s')
    .tooltip(dashboard.DashboardCursorSync.Crosshair)
    .link(new dashboard.DashboardLinkBuilder('SciTS').type(dashboard.DashboardLinkType.Dashboards).tags(['scits']).keepTime(true))
    .variables([...variables, ...db.helpers()]);
  let id = 0;
  for (const [heading, panels] of Object.entries(rows)) {
    builder.withRow(new dashboard.RowBuilder(heading).id(++id));
    panels.forEach((panel) => builder.withPanel(panel.id(++id)));
  }

  return builder.build();
}

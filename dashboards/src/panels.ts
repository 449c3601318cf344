import * as common from '@grafana/grafana-foundation-sdk/common';
import * as dashboard from '@grafana/grafana-foundation-sdk/dashboard';
import * as stat from '@grafana/grafana-foundation-sdk/stat';
import * as stateTimeline from '@grafana/grafana-foundation-sdk/statetimeline';
import * as table from '@grafana/grafana-foundation-sdk/table';
import * as timeSeries from '@grafana/grafana-foundation-sdk/timeseries';
import type { Dialect, Feed, Measure } from './dialect';
import type { Sensors } from './sensors';

export type Panel = stat.PanelBuilder | stateTimeline.PanelBuilder | table.PanelBuilder | timeSeries.PanelBuilder;

/** Each value's text and colour. */
export type States = Record<string, [string, string]>;

/** Each line's name and sensor. */
export type Lines = Record<string, Sensors>;

export const UP_OR_DOWN: States = { 0: ['Down', 'red'], 1: ['Up', 'green'] };

export const PROGRAM_STATES: States = {
  0: ['Waiting', 'blue'],
  1: ['Starting', 'yellow'],
  2: ['Ready', 'green'],
  3: ['Closing', 'yellow'],
  4: ['Closed', 'purple'],
  5: ['Error', 'red'],
};

export const setting = (id: string, value: unknown) => ({ id, value });

export const fixedColour = (colour: string) => setting('color', { mode: 'fixed', fixedColor: colour });

const NAME_FROM_LABEL = [setting('displayName', '${__field.labels.name}')];

/** The first colour is for all that is below the first limit. */
export const colours = (base: string, ...steps: [number, string][]) => new dashboard.ThresholdsConfigBuilder()
  .mode(dashboard.ThresholdsMode.Absolute)
  .steps([{ value: null, color: base }, ...steps.map(([value, color]) => ({ value, color }))]);

export const stateMapping = (states: States): dashboard.ValueMapping => ({
  type: dashboard.MappingType.ValueToText,
  options: Object.fromEntries(Object.entries(states).map(([value, [text, color]]) => [value, { text, color }])),
});

export const legend = () => new common.VizLegendOptionsBuilder()
  .showLegend(true).displayMode(common.LegendDisplayMode.List).placement(common.LegendPlacement.Bottom);

/** The kinds of panel that the dashboards share. Callers add units, descriptions and sizes. */
export class Panels {
  /** @param shortest The shortest interval that always holds a sample. */
  constructor(readonly db: Dialect, private readonly shortest: string) {}

  stat(title: string, feed: Feed) {
    return this.fill(new stat.PanelBuilder(), title, [feed])
      .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(['lastNotNull']))
      .graphMode(common.BigValueGraphMode.None)
      .colorMode(common.BigValueColorMode.Value)
      .thresholds(colours('text'))
      .height(4);
  }

  /** A count over the last minute, which turns the tile red. Without news it is grey. */
  lossTile(title: string, counters: Sensors) {
    return this.tile(title, this.db.total('increase', counters), 'gray').timeFrom('1m');
  }

  /** A count of the gateway's faults. Its silence is bad news too. */
  faultTile(title: string, measure: Measure, figures: Sensors) {
    return this.tile(title, this.db.total(measure, figures), 'red').timeFrom('30s').hideTimeOverride(true);
  }

  /** Each sensor's last value. */
  latestByName(title: string, sensors: Sensors) {
    return this.stat(title, this.db.seriesByName('last', sensors))
      .timeFrom('1m').hideTimeOverride(true)
      .textMode(common.BigValueTextMode.ValueAndName)
      .overrideByFieldType('number', NAME_FROM_LABEL);
  }

  plot(title: string, feeds: Feed[]) {
    return this.fill(new timeSeries.PanelBuilder(), title, feeds)
      .legend(legend())
      .tooltip(new common.VizTooltipOptionsBuilder().mode(common.TooltipDisplayMode.Multi).sort(common.SortOrder.None))
      .spanNulls(false)
      .height(8);
  }

  lines(title: string, measure: Measure, lines: Lines) {
    const panel = this.plot(title, Object.entries(lines).map(([name, sensor]) => this.db.series(measure, sensor, name))).min(0);
    // Grafana would put the query's name in front.
    Object.keys(lines).forEach((name) => panel.overrideByName(name, [setting('displayName', name)]));
    return panel;
  }

  linesByName(title: string, measure: Measure, sensors: Sensors) {
    return this.plot(title, [this.db.seriesByName(measure, sensors)]).min(0).overrideByFieldType('number', NAME_FROM_LABEL);
  }

  timeline(title: string, feeds: Feed[]) {
    return this.fill(new stateTimeline.PanelBuilder(), title, feeds)
      .legend(legend().showLegend(false))
      .mergeValues(true)
      .height(5);
  }

  statesByName(title: string, measure: Measure, sensors: Sensors, states: States) {
    return this.timeline(title, [this.db.seriesByName(measure, sensors)])
      .mappings([stateMapping(states)])
      // With the default, thresholds would take the place of the states.
      .colorScheme(new dashboard.FieldColorBuilder().mode(dashboard.FieldColorModeId.Fixed).fixedColor('gray'))
      .overrideByFieldType('number', NAME_FROM_LABEL);
  }

  table(title: string, feed: Feed) {
    return this.fill(new table.PanelBuilder(), title, [feed]).noValue('None').height(8);
  }

  private tile(title: string, feed: Feed, colourWithoutData: string) {
    return this.stat(title, feed)
      .colorMode(common.BigValueColorMode.Background)
      .thresholds(colours(colourWithoutData, [0, 'green'], [1, 'red']))
      .noValue('No news')
      .unit('short')
      .span(3);
  }

  private fill<P extends Panel>(panel: P, title: string, feeds: Feed[]): P {
    panel.title(title);
    panel.datasource(this.db.datasource);
    panel.interval(this.shortest);
    panel.targets(feeds.flatMap((feed) => feed.targets));
    // A panel's feeds are of one kind, and a step applies to them all.
    feeds[0]?.transformations?.forEach((step) => panel.withTransformation(step));
    return panel;
  }
}

/** Counts in each interval as stacked bars, with each one's total in the legend. */
export const asCounts = (panel: timeSeries.PanelBuilder) => panel
  .drawStyle(common.GraphDrawStyle.Bars)
  .barAlignment(common.BarAlignment.After)
  .fillOpacity(80)
  .showPoints(common.VisibilityMode.Never)
  .stacking(new common.StackingConfigBuilder().mode(common.StackingMode.Normal))
  .legend(legend().displayMode(common.LegendDisplayMode.Table).placement(common.LegendPlacement.Right).calcs(['sum']))
  .axisSoftMax(5)
  .unit('short');

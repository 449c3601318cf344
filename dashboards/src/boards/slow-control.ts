import { GraphDrawStyle, LineInterpolation, VisibilityMode } from '@grafana/grafana-foundation-sdk/common';
import { DashboardLinkBuilder, VariableSort } from '@grafana/grafana-foundation-sdk/dashboard';
import { Board, uidOf } from '../board';
import { Dialect, MOST_CHOICES, MOST_EVENTS, STANDING_ALARM_DAYS } from '../dialect';
import { Panels, colours, fixedColour, setting, stateMapping } from '../panels';
import { choice, hidden, textBox } from '../variables';

const NAME = 'slow-control';

/** A text box narrows the list, which could not hold every sensor. */
const picker = (db: Dialect, sensor: string, label: string) => [
  textBox(`${sensor}_search`, `Find ${label.toLowerCase()}`)
    .description(`Any part of a name. The list shows ${MOST_CHOICES} matches.`),
  choice(db, sensor, label, db.search(`${sensor}_search`)).sort(VariableSort.Disabled),
  hidden(db, `${sensor}_unit`, db.unit(sensor)),
];

function band(panels: Panels) {
  const edge = [fixedColour('blue'), setting('custom.lineWidth', 0), setting('custom.showPoints', 'never')];
  const feed = panels.db.band('sensor', [{ name: 'Min', of: 'min' }, { name: 'Mean', of: 'mean' }, { name: 'Max', of: 'max' }]);
  return panels.plot('${sensor}', [feed])
    .description('No line is drawn where the value was bad, or where the gateway missed it.')
    .lineInterpolation(LineInterpolation.StepAfter)
    .axisLabel('${sensor_unit:csv}')
    .overrideByName('Min', edge)
    .overrideByName('Mean', [fixedColour('blue'), setting('custom.lineWidth', 2)])
    .overrideByName('Max', [...edge, setting('custom.fillBelowTo', 'Min'), setting('custom.fillOpacity', 25)]);
}

function quality(panels: Panels) {
  const kinds = [
    ['gap', 'Gap', 'purple'], ['bad', 'Bad', 'red'], ['uncertain', 'Uncertain', 'orange'], ['nonfinite', 'Not finite', 'yellow'],
  ] as const;
  const panel = panels.plot('Gaps and bad quality', kinds.map(([kind, name]) => panels.db.eventCounts('sensor', kind, name)));
  kinds.forEach(([, name, colour]) => panel.overrideByName(name, [setting('displayName', name), fixedColour(colour)]));
  return panel.drawStyle(GraphDrawStyle.Points).pointSize(10).min(0).decimals(0).noValue('None')
    .description('A point marks where one began. "Events" gives the reason, and the end of a gap.');
}

function alarms(panels: Panels) {
  const names = ['LowLow', 'Low', 'High', 'HighHigh', 'Rate', 'Frozen', 'Stale'];
  const panel = panels.timeline('Alarm periods', names.map((name) => panels.db.alarmStates('sensor', name.toLowerCase(), name)));
  names.forEach((name) => panel.overrideByName(name, [setting('displayName', name)]));
  return panel.mappings([stateMapping({ alarm: ['Alarm', 'red'], clear: ['Clear', 'green'] })]).noValue('None')
    .description("By the limits in the gateway's config.");
}

function outOfRange(panels: Panels) {
  const feed =
    panels.db.band('sensor', [{ name: 'Too low', of: 'min', less: 'low' }, { name: 'Too high', of: 'max', less: 'high' }]);
  return panels.timeline('Outside ${low} to ${high}', [feed])
    .description('By the Low and High at the top of this page.')
    .showValue(VisibilityMode.Never)
    .thresholds(colours('green', [Number.MIN_VALUE, 'red']))
    .overrideByName('Too low', [setting('thresholds', colours('red', [0, 'green']).build())]);
}

function comparison(panels: Panels) {
  const sides = [['sensor', 'left', 'blue'], ['other', 'right', 'orange']] as const;
  const panel = panels.plot('Both sensors', sides.map(([sensor]) => panels.db.band(sensor, [{ name: sensor, of: 'mean' }])));
  sides.forEach(([sensor, side, colour]) => panel.overrideByName(sensor, [
    setting('displayName', `\${${sensor}}`),
    setting('custom.axisPlacement', side),
    setting('custom.axisLabel', `\${${sensor}_unit:csv}`),
    fixedColour(colour),
  ]));
  return panel.lineInterpolation(LineInterpolation.StepAfter);
}

export function slowControl(db: Dialect): Board {
  const panels = new Panels(db, '1ms');
  const chosen = '${__value.raw:percentencode}';
  const plotIt = new DashboardLinkBuilder('Plot it')
    .url(`/d/${uidOf(NAME)}?var-sensor_search=${chosen}&var-sensor=${chosen}&\${__url_time_range}`);
  return {
    name: NAME,
    title: 'Slow control',
    variables: [
      ...picker(db, 'sensor', 'Sensor'),
      textBox('low', 'Low', '0'),
      textBox('high', 'High', '100'),
      ...picker(db, 'other', 'Other'),
    ],
    rows: {
      'All sensors': [
        panels.table('Standing alarms', db.standingAlarms()).span(24).height(5)
          .description(`Those that began in the last ${STANDING_ALARM_DAYS} days.`)
          .overrideByName('name', [setting('links', [plotIt.build()])]),
      ],
      'One sensor': [
        band(panels).span(20).height(10),
        panels.stat('Last good value ${sensor_unit:csv}', db.latest('sensor')).span(4).height(10),
        quality(panels).span(8).height(6),
        alarms(panels).span(8).height(6),
        outOfRange(panels).span(8).height(6),
        panels.table('Events', db.events('sensor')).span(24).height(6).description(`The newest ${MOST_EVENTS}.`),
      ],
      'Two sensors': [
        comparison(panels).span(12),
        panels.plot('Other minus sensor', [db.difference('other', 'sensor')])
          .lineInterpolation(LineInterpolation.StepAfter).showPoints(VisibilityMode.Always).pointSize(3).span(12)
          .description('The difference of the two lines on the left, wherever both are drawn.'),
      ],
    },
  };
}

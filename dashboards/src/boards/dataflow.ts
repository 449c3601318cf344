import { StackingConfigBuilder, StackingMode } from '@grafana/grafana-foundation-sdk/common';
import type { Board } from '../board';
import type { Dialect } from '../dialect';
import { PROGRAM_STATES, Panels, asCounts } from '../panels';
import { Sensors, sources } from '../sensors';

const builders = (counter: string): Sensors => ({ pattern: `*.Builder.${counter}` });
const readouts = (counter: string): Sensors => ({ pattern: `*.Readout.${counter}` });

export function dataflow(db: Dialect): Board {
  const panels = new Panels(db, '5s');
  const rate = (title: string, counters: Sensors) => panels.linesByName(title, 'rate', counters).unit('hertz').span(8);
  const occupancy = (title: string, figures: Sensors) =>
    panels.linesByName(title, 'max', figures).unit('percent').max(100).span(8);
  const backPressure = (title: string, counters: Sensors) => panels.linesByName(title, 'rate', counters)
    .unit('percentunit').axisSoftMax(1).span(8)
    .description('The share of the time in which a full buffer held the trigger back.');
  return {
    name: 'dataflow',
    title: 'Dataflow',
    variables: [],
    rows: {
      'Is data being lost?': [
        panels.lossTile('Incomplete events', builders('IncompleteEvents')).span(5)
          .description('They were built without the fragment of a dead node, or with a damaged one left out.'),
        panels.lossTile('Lost fragments', builders('LostFragments')).span(5).description('What the incomplete events lack.'),
        panels.lossTile('Unknown ids', readouts('UnknownIds')).span(5)
          .description('Events that were requested or deleted, but that a readout buffer did not hold.'),
        panels.lossTile('Malformed messages', readouts('MalformedMessages')).span(5),
        panels.faultTile('Sources down', 'down', sources('up')).span(4)
          .description('Servers that the gateway cannot read. Unless this is 0, the green tiles may be hiding a loss.'),
        panels.statesByName('Readout buffers', 'last', readouts('State'), PROGRAM_STATES).span(12),
        panels.statesByName('Builder nodes', 'last', builders('State'), PROGRAM_STATES).span(12),
      ],
      Readout: [
        rate('Level-1 trigger rate', readouts('Triggers')),
        rate('Request rate', readouts('Requests')),
        rate('Delete rate', readouts('DeletedEvents')).description('While it is below the trigger rate, the buffer fills.'),
        occupancy('Readout buffer occupancy', readouts('BufferOccupancy')),
        backPressure('Readout back-pressure', readouts('BackPressure')),
        rate('Fragments served', readouts('SentBytes')).unit('Bps'),
      ],
      'Event building': [
        rate('Trigger rate', builders('Triggers')).description('Every node counts all the events.'),
        rate('Build rate', builders('BuiltEvents'))
          .stacking(new StackingConfigBuilder().mode(StackingMode.Normal)).fillOpacity(30)
          .description('Whole events, stacked. Together the nodes should reach the trigger rate.'),
        rate('Fragments received', builders('ReceivedBytes')).unit('Bps'),
        occupancy('Builder buffer occupancy', builders('BufferOccupancy')),
        backPressure('Builder back-pressure', builders('BackPressure')),
        panels.linesByName('Live peers', 'min', builders('LivePeers')).decimals(0).span(8),
        asCounts(panels.linesByName('Incomplete events by node', 'increase', builders('IncompleteEvents'))).span(12),
        asCounts(panels.linesByName('Events of dead nodes', 'increase', builders('LostEvents')))
          .stacking(new StackingConfigBuilder().mode(StackingMode.None)).span(12)
          .description('No node built them. Every survivor counts them all.'),
      ],
    },
  };
}

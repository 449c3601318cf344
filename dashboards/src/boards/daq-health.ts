import type { Board } from '../board';
import type { Dialect } from '../dialect';
import { PROGRAM_STATES, Panels, asCounts } from '../panels';
import { Sensors, databases, gateways, receivers, sources } from '../sensors';
import { owner } from '../variables';

const total = (counter: string): Sensors => ({ owner: 'receiver', pattern: `.Receiver.Total.${counter}` });
const queues = (counter: string): Sensors => ({ owner: 'receiver', pattern: `.Receiver.Queue*.${counter}`, label: 'Queue \\1' });
const host = (figure: string): Sensors => ({ owner: 'host', pattern: `.${figure}` });
const percentiles = (latency: string) =>
  ({ Median: total(`${latency}.P50`), '99%': total(`${latency}.P99`), Highest: total(`${latency}.Max`) });

export function daqHealth(db: Dialect): Board {
  const panels = new Panels(db, '5s');
  const slowPanels = new Panels(db, '10s');
  return {
    name: 'daq-health',
    title: 'DAQ health',
    variables: [owner(db, 'receiver', 'Receiver', '*.Receiver.State'), owner(db, 'host', 'Host', '*.cpu.user')],
    rows: {
      'Is data being lost? From the detector to the database': [
        panels.lossTile('Missing events', receivers('Total.Sequence.MissingEvents'))
          .description(
            "Jumps in the detector's event ids. If no other tile is red, the loss is in the detector, the network or the NIC."),
        panels.lossTile('Lost packets', receivers('Total.LostPackets'))
          .description('They reached the host, but a receiver did not take them in time. See "Loss by cause".'),
        panels.lossTile('Invalid packets', receivers('Total.InvalidPackets'))
          .description('They came damaged, fragmented or in the wrong size. Check the link, its MTU and --payload-size.'),
        panels.lossTile('Unsaved packets', receivers('Total.UnsavedPackets'))
          .description('The disk is too slow, so the buffer for raw data was full.'),
        panels.lossTile('Unwritten data', receivers('Total.UnwrittenBytes')).unit('bytes')
          .description('The disk refused raw data. It may be full.'),
        panels.lossTile('Dropped rows', databases('dropped.*'))
          .description('Monitoring data that will never reach a database. See the Gateway dashboard.'),
        panels.faultTile('Sources down', 'down', sources('up'))
          .description('Servers that the gateway cannot read. Unless this is 0, the green tiles may be hiding a loss.'),
        panels.faultTile('Alarms', 'last', gateways('alarms.active'))
          .description('Sensors that are out of range or stale. The Slow control dashboard names them.'),
        panels.statesByName('State', 'last', receivers('State'), PROGRAM_STATES).span(12)
          .description('Blank where the gateway heard nothing from that receiver.'),
        asCounts(panels.linesByName('Lost packets by receiver', 'increase', receivers('Total.LostPackets'))).span(12).height(5),
      ],
      'Receiver ${receiver}': [
        asCounts(panels.lines('Loss by cause', 'increase', {
          'Ring full': total('Lost.RingFull'),
          'No free frame': total('Lost.NoFrame'),
          'Socket buffer full': total('Lost.SocketFull'),
          'Queue without a worker': total('Lost.UnboundQueue'),
          Invalid: total('InvalidPackets'),
          'Wrong source port': total('WrongSourcePort'),
          'Dropped by the interface': total('InterfaceDrops'),
          'Disk too slow': total('UnsavedPackets'),
        })).span(12).description('Packets in each interval. The first three mean that the workers are too slow.'),
        asCounts(panels.lines('Events not counted', 'increase', {
          'Missing from the sequence': total('Sequence.MissingEvents'),
          'Outside the histogram': total('SkippedEvents'),
        })).span(12).description('Events in each interval. The missing ones include those of lost packets.'),
        panels.lines('Throughput', 'rate', { Received: total('Bytes'), Saved: total('SavedBytes') }).unit('Bps').span(8),
        panels.lines('Packets and events', 'rate', { Packets: total('Packets'), Events: total('Events') }).unit('cps').span(8),
        panels.linesByName('Balance between queues', 'rate', queues('Packets')).unit('pps').span(8),
        panels.linesByName('Ring occupancy', 'max', queues('RingOccupancy')).unit('percent').max(100).span(6)
          .description('Packets are lost at 100%.'),
        panels.linesByName('Disk buffer occupancy', 'max', queues('BufferOccupancy')).unit('percent').max(100).span(6),
        panels.lines('Dispatch latency', 'max', percentiles('DispatchLatency')).unit('ns').span(6)
          .description('From the kernel to the worker. Each point is the worst second of its interval.'),
        panels.lines('Processing latency', 'max', percentiles('ProcessingLatency')).unit('ns').span(6)
          .description('Of one batch. Each point is the worst second of its interval.'),
      ],
      'Host ${host}': [
        slowPanels.lines('CPU', 'mean', { User: host('cpu.user'), System: host('cpu.system'), 'I/O wait': host('cpu.iowait') })
          .unit('percent').max(100).span(8),
        slowPanels.lines('Memory', 'mean', { Used: host('memory.used'), Total: host('memory.total'), Swap: host('swap.used') })
          .unit('bytes').span(8),
        slowPanels.lines('Disk', 'mean', { Read: host('disk.read'), Written: host('disk.written') }).unit('Bps').span(8),
      ],
    },
  };
}

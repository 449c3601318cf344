// What the gateway's routes answer: the records of Web/Watching and Web/Plotting. Times are UTC microseconds.

type Level = "good" | "attention" | "lost" | "unrecorded" | "losing";
type Severity = "minor" | "major";

interface Overview {
  time: number;
  findings: { level: Level; where: string; what: string; sensor: number | null }[];
  status: {
    name: string;
    activeAlarms: number;
    listedAlarms: { minor: number; major: number; unacknowledged: number; shelved: number };
    spool: { bytes: number; capacityBytes: number };
    sources: { name: string; address: string; problem: string | null; sensors: number; counters: { gaps: number } }[];
    databases: { name: string; address: string; ledger: Ledger | null }[];
  };
  rates: Record<string, number>;
  programs: Program[];
  alarms: { sensor: number; name: string; text: string; since: number; until: number | null }[];
  bannerAlarm: { where: string; severity: Severity } | null;
}

interface Ledger {
  received: number;
  stored: number;
  waiting: number;
  dropped: { evicted: number; refused: number; damaged: number; lost: number };
  lagSeconds: number;
}

interface Program {
  section: string;
  name: string;
  state: string;
  level: Level;
  times: number[];
  readings: Reading[];
}

interface Reading {
  role: "flow" | "rate" | "gauge" | "loss" | "fault" | "holdup";
  label: string;
  unit: string;
  sensor: number;
  value: number | null;
  recent: number;
  total: number;
  level: Level;
  trend: (number | null)[];
}

interface Sensor {
  id: number;
  name: string;
  unit: string;
}

interface Matches {
  count: number;
  sensors: Sensor[];
  isPartial: boolean;
}

interface Span {
  from: number;
  to: number;
}

interface Stretch extends Span {
  min: number;
  mean: number;
  max: number;
  count: number;
}

interface Plot {
  sensor: Sensor;
  limits: { low: number | null; high: number | null; lowLow: number | null; highHigh: number | null } | null;
  range: Span;
  isShortened: boolean;
  interval: number;
  lines: Stretch[][];
  periods: (Span & { kind: string })[];
  events: { time: number; kind: string; text: string }[];
}

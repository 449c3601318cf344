// What /api/overview answers: the records of the gateway's Health folder. Times are UTC microseconds.

type Level = "good" | "attention" | "lost" | "unrecorded" | "losing";
type Severity = "minor" | "major";

interface Overview {
  time: number;
  findings: Finding[];
  status: {
    name: string;
    activeAlarms: number;
    listedAlarms: { minor: number; major: number; unacknowledged: number; shelved: number };
    spool: { bytes: number; capacityBytes: number };
    sources: { name: string; address: string; problem: string | null; sensors: number; counters: { gaps: number } }[];
    databases: { name: string; address: string; problem: string | null; ledger: Ledger | null }[];
  };
  rates: Record<string, number>;
  programs: Program[];
  alarms: { name: string; text: string; since: number; until: number | null; value: number | null; unit: string }[];
  bannerAlarm: { where: string; severity: Severity } | null;
}

interface Finding {
  level: Level;
  where: string;
  kind: string;
  what: string;
  sensor: number | null;
  mayHideLoss: boolean;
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

// What /api/v1 answers and takes, as openapi.json describes it. Times are ISO 8601.

interface Answer<Row> {
  rows: Row[];
  notes: string[];
  more: boolean;
}

interface EventRow {
  time: string;
  sensor: string;
  kind: string;
  text: string;
  until: string | null;
}

interface PastAlarm {
  sensor: string;
  condition: string;
  since: string;
  until: string | null;
  text: string;
}

interface ListedAlarm extends PastAlarm {
  severity: Severity;
  where: string;
  guidance: string | null;
  acknowledged: { user: string; time: string } | null;
  shelved: { user: string; until: string; reason: string } | null;
  link: string;
}

interface AlarmList {
  version: number;
  user: string;
  may_answer: boolean;
  total: number;
  rows: ListedAlarm[];
}

interface AlarmSelection {
  sensor: string;
  condition: string;
  seen?: number;
}

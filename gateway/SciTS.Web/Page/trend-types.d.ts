// What the Trends view works with. Times are UTC microseconds.

interface Span {
  from: number;
  to: number;
}

/** As the address gives it. */
interface Question {
  sensors: string[];
  from: string;
  to: string;
  zone: string;
  earlier: string;
  database: string;
}

type Setting = "draw" | "scale" | "min" | "max";

type Bucket = Span & Omit<TrendRow, "time" | "sensor">;

interface Series {
  sensor: SensorRow;
  buckets: Bucket[];
  /** Those of the earlier period, moved into the range. */
  earlier: Bucket[];
}

interface Trend {
  question: Question;
  range: Span;
  interval: string;
  series: Series[];
  notes: string[];
}

interface Period extends Span {
  kind: "mark" | "alarm" | "gap" | "bad";
  name: string;
  /** Those whose panes it shades. */
  sensors: string[];
  text: string;
}

interface Remarks {
  periods: Period[];
  notes: string[];
}

interface Pane {
  /** What its axis goes by in the address: a unit, or a sensor's name. */
  key: string;
  unit: string;
  isLane: boolean;
  curves: (Series & { colour: string })[];
}

interface Axis {
  /** From 0 at its lower end to 1 at its upper. */
  share(value: number): number;
  ticks: number[];
  limits: number[];
  problem: string;
}

/** A part of the canvas. */
interface Box {
  pen: CanvasRenderingContext2D;
  x(time: number): number;
  left: number;
  right: number;
  top: number;
  height: number;
}

/** Sensors that are chosen by name. */
export interface Sensors {
  /** The name, in which each `*` is any text. */
  pattern: string;
  /** A dashboard variable whose value comes before the pattern. */
  owner?: string;
  /** A short name for each sensor, in which `\1` is what the first `*` stands for. By default, all of those. */
  label?: string;
}

/** A regular expression that PostgreSQL, RE2 and JavaScript read alike, with a group for each `*`. */
export const regexOf = (pattern: string) => pattern.replaceAll('.', '[.]').replaceAll('*', '(.*)');

export const labelOf = ({ pattern, label }: Sensors) =>
  label ?? [...pattern.matchAll(/\*/g)].map((_, index) => `\\${index + 1}`).join(' ');

export const receivers = (counter: string): Sensors => ({ pattern: `*.Receiver.${counter}` });
export const sources = (figure: string): Sensors => ({ pattern: `scits.*.source.*.${figure}` });
export const databases = (figure: string): Sensors => ({ pattern: `scits.*.database.*.${figure}` });
export const gateways = (figure: string): Sensors => ({ pattern: `scits.*.${figure}` });

/** What one run measured, by name. A name ends in its unit, unless it is a count. */
export type Figures = Record<string, number>;

export interface RunOptions {
  /** Multiplies every count and duration. */
  scale: number;
  /** Where the controllers leave their CPU profiles. */
  profileDir?: string;
  progress(step: string): void;
}

export interface Scenario {
  name: string;
  summary: string;
  /** Unless `--runs` says otherwise. */
  runs: number;
  /** One run, on clusters of its own. */
  run(options: RunOptions): Promise<Figures>;
}

export function scaled({ scale }: RunOptions, full: number, least = 1): number {
  return Math.max(Math.round(full * scale), least);
}

/** Prints the figures of a step as soon as they are known, so that a later failure does not lose them. */
export function shown(options: RunOptions, figures: Figures): Figures {
  const pairs = Object.entries(figures).map(([name, value]) => `${name}=${Number(value.toPrecision(5))}`);
  options.progress(pairs.join(' '));
  return figures;
}

/** `{ms: 1}` under `among100` is `{'among100.ms': 1}`. */
export function under(prefix: string, figures: Figures): Figures {
  return Object.fromEntries(Object.entries(figures).map(([name, value]) => [`${prefix}.${name}`, value]));
}

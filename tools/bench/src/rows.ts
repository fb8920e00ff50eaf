// The kinds of row that the table has.
export interface Row {
  scenario: string;
  what: string;
  measured: string;
  target: string;
  /** Undefined where there is no target. */
  met?: boolean;
  /** For the chart: how many times its floor it took, and may take. */
  ratio?: { value: number; limit: number };
}

export type Verdict = Omit<Row, 'scenario'>;
/** The median of a figure. */
export type Read = (figure: string) => number;

export const number = (value: number): string =>
  Number(value.toPrecision(value < 1000 ? 3 : 4)).toLocaleString('en');
export const whole = (value: number): string => Math.round(value).toLocaleString('en');

function comparison(value: number, floor: number, unit: string): string {
  return `${(value / floor).toFixed(2)}×: ${number(value)} ${unit} against ${number(floor)} ${unit}`;
}

export function ratio(what: string, value: number, floor: number, unit: string, limit: number): Verdict {
  const times = value / floor;
  return {
    what,
    measured: comparison(value, floor, unit),
    target: `${limit}×`,
    met: times <= limit,
    ratio: { value: times, limit },
  };
}

export function atMost(what: string, value: number, limit: number, unit = ''): Verdict {
  return { what, measured: number(value) + unit, target: number(limit) + unit, met: value <= limit };
}

export function memory(what: string, apps: string[], megabytes: Read, limit: number): Verdict {
  return {
    what,
    measured: `${apps.map((app) => `${app} ${whole(megabytes(app))}`).join(', ')} MB`,
    target: `${limit} MB`,
    met: apps.every((app) => megabytes(app) <= limit),
  };
}

export function same(what: string, value: number, other: number, where: string): Verdict {
  return { what, measured: number(value), target: `${number(other)}, as ${where}`, met: value <= other };
}

/** A replica among four against a lone one. Without `limit`, in percent, it only has to be less. */
export function share(what: string, read: Read, figure: string, unit: string, limit?: number): Verdict {
  const [one, mean, largest] = [
    read(`one.${figure}`),
    read(`four.${figure}`),
    read(`four.largest.${figure}`),
  ];
  const percent = (value: number): string => `${whole((100 * value) / one)}%`;
  return {
    what,
    measured: `${percent(mean)}: ${number(mean)} ${unit} against ${number(one)} ${unit}; the largest ${percent(largest)}`,
    target: limit ? `${limit}%` : 'falls',
    met: one > 0 && (limit ? 100 * mean <= limit * one : mean < one),
  };
}

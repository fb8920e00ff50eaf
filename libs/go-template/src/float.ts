/** The exact decimal digits of a finite magnitude: it equals 0.digits × 10^point. */
interface Decimal {
  digits: string;
  point: number;
}

function shortest(magnitude: number): Decimal {
  const [mantissa = '', exponent] = magnitude.toExponential().split('e');
  return { digits: mantissa.replace('.', ''), point: Number(exponent) + 1 };
}

function exact(magnitude: number): Decimal {
  let doublings = 0;
  for (; !Number.isInteger(magnitude); doublings++) magnitude *= 2;
  const digits = (BigInt(magnitude) * 5n ** BigInt(doublings)).toString();
  return { digits, point: digits.length - doublings };
}

/** Go rounds a tie to the even digit, where `toFixed` rounds it up. */
function round({ digits, point }: Decimal, keep: number): Decimal {
  if (keep >= digits.length) return { digits, point };
  if (keep < 0) return { digits: '0', point: 1 };
  const kept = BigInt(digits.slice(0, keep));
  const dropped = digits.slice(keep);
  const up = /^50*$/.test(dropped) ? kept % 2n === 1n : dropped >= '5';
  const rounded = (up ? kept + 1n : kept).toString();
  return { digits: rounded, point: point + rounded.length - keep };
}

function fixed({ digits, point }: Decimal, decimals: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, '0') : '0';
  const fraction = point > 0 ? digits.slice(point) : '0'.repeat(-point) + digits;
  return decimals > 0 ? `${whole}.${fraction.padEnd(decimals, '0').slice(0, decimals)}` : whole;
}

function scientific({ digits, point }: Decimal, decimals: number): string {
  const exponent = String(Math.abs(point - 1)).padStart(2, '0');
  return `${fixed({ digits, point: 1 }, decimals)}e${point < 1 ? '-' : '+'}${exponent}`;
}

/** Go's `%e`, `%f` and `%g`. Without a precision, the fewest digits that identify the value. */
export function formatFloat(value: number, style: 'e' | 'f' | 'g', precision?: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'NaN' : value > 0 ? '+Inf' : '-Inf';
  if (value < 0 || Object.is(value, -0)) return `-${formatFloat(-value, style, precision)}`;
  const all = precision === undefined ? shortest(value) : exact(value);
  if (style === 'e') {
    const decimals = precision ?? all.digits.length - 1;
    return scientific(round(all, decimals + 1), decimals);
  }
  if (style === 'f') {
    const decimals = precision ?? all.digits.length - all.point;
    return fixed(round(all, all.point + decimals), decimals);
  }
  const significant = precision === undefined ? undefined : Math.max(precision, 1);
  const decimal = round(all, significant ?? Infinity);
  const length = decimal.digits.replace(/0+$/, '').length;
  const exponent = decimal.point - 1;
  return exponent < -4 || exponent >= (significant ?? 6)
    ? scientific(decimal, length - 1)
    : fixed(decimal, length - decimal.point);
}

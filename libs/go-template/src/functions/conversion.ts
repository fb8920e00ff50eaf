import { defineFunction as fn, type Functions, selecting } from '../function';
import type { Budget } from '../limits';
import { fitsInt64, parseFloat64, parseInteger } from '../literal';
import { print } from '../print';
import { deepCopy, deepEqual, isTrue, Struct, typeName, type Value } from '../value';

const inRange = (value: bigint | undefined): bigint => (value !== undefined && fitsInt64(value) ? value : 0n);

const LONGEST_NUMBER = 400;

/** Sprig's lenient conversion: what is not a number counts as 0. */
export function toInteger(value: Value): bigint {
  if (typeof value === 'bigint') return value;
  if (typeof value === 'boolean') return BigInt(value);
  if (typeof value === 'number')
    return inRange(Number.isFinite(value) ? BigInt(Math.trunc(value)) : undefined);
  if (typeof value !== 'string' || value.length > LONGEST_NUMBER) return 0n;
  return inRange(parseInteger(value.replace(/\.0+$/, '')));
}

export function toFloat(value: Value): number {
  if (typeof value === 'string') return value.length > LONGEST_NUMBER ? 0 : (parseFloat64(value) ?? 0);
  return typeof value === 'object' ? 0 : Number(value);
}

/** A list's items as text, without its nils. Anything else counts as a list of one. */
export function toStrings(value: Value, budget: Budget): string[] {
  const items = Array.isArray(value) ? value : [value];
  budget.visit(items.length);
  return items
    .filter((item) => item !== null)
    .map((item) => {
      const text = print(item, budget);
      if (text !== item) budget.allocate(text.length);
      return text;
    });
}

export function parseDecimal(text: string): bigint {
  return text.length <= LONGEST_NUMBER && /^[+-]?\d+$/.test(text) ? inRange(BigInt(text)) : 0n;
}

function kindOf(value: Value): string {
  if (value === null) return 'invalid';
  if (Array.isArray(value)) return 'slice';
  if (value instanceof Map) return 'map';
  return value instanceof Struct ? 'struct' : typeName(value);
}

// There is one integer type here, so it answers to both of Go's names.
const isNamed = (wanted: string, name: string): boolean =>
  wanted === name || (wanted === 'int64' && name === 'int');

const copy = fn(['any'], (value, { budget }) => deepCopy(value, budget));

export const conversionFunctions: Functions = {
  atoi: fn(['string'], parseDecimal),
  int: fn(['any'], toInteger),
  int64: fn(['any'], toInteger),
  float64: fn(['any'], toFloat),
  toDecimal: fn(['any'], (value, { budget }) => {
    const text = print(value, budget);
    return /^[+-]?[0-7]+$/.test(text) ? inRange(parseInteger(text.replace(/\d/, '0o$&'))) : 0n;
  }),
  toString: fn(['any'], (value, { budget }) => print(value, budget)),
  toStrings: fn(['any'], (value, { budget }) => toStrings(value, budget)),

  default: selecting(fn(['any', '...any'], (fallback, [given = null]) => (isTrue(given) ? given : fallback))),
  empty: fn(['any'], (value) => !isTrue(value)),
  coalesce: selecting(fn(['...any'], (values) => values.find(isTrue) ?? null)),
  all: fn(['...any'], (values) => values.every(isTrue)),
  any: fn(['...any'], (values) => values.some(isTrue)),
  ternary: selecting(fn(['any', 'any', 'bool'], (yes, no, condition) => (condition ? yes : no))),
  fail: fn(['string'], (message) => {
    throw new Error(message);
  }),

  typeOf: fn(['any'], typeName),
  typeIs: fn(['string', 'any'], (type, value) => isNamed(type, typeName(value))),
  typeIsLike: fn(
    ['string', 'any'],
    (type, value) => isNamed(type, typeName(value)) || `*${type}` === typeName(value),
  ),
  kindOf: fn(['any'], kindOf),
  kindIs: fn(['string', 'any'], (kind, value) => isNamed(kind, kindOf(value))),
  deepEqual: fn(['any', 'any'], (a, b, { budget }) => deepEqual(a, b, budget)),
  deepCopy: copy,
};

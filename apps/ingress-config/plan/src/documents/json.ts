// Browsers and the config hash depend on the documents' exact bytes, which are those of Go's encoding/json.
// JSON.stringify cannot give them: it leaves `<` and `&` alone, and writes digit-only keys first.
import { Buffer } from 'node:buffer';
import { isRecord } from '@tessera/objects';
import { compareBytes } from '../order';

export type Writer<T> = (value: T) => string;

/** Writes a field's value, or gives undefined to leave the field out. */
type Field<T> = (value: T | undefined) => string | undefined;

/** Printable ASCII that neither JSON nor Go escapes. */
const PLAIN = /^[ !#-%'-;=?-[\]-~]*$/;

export function text(value: string): string {
  if (PLAIN.test(value)) return `"${value}"`;
  return JSON.stringify(value).replace(
    /[<>&\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export const scalar: Writer<number | boolean> = (value) => JSON.stringify(value);

/** For a value that is JSON already. */
export const verbatim: Writer<string> = (json) => json;

/** Any JSON value, with the keys sorted at every depth. */
export function untyped(value: unknown): string {
  if (typeof value === 'string') return text(value);
  if (Array.isArray(value)) return list(untyped)(value);
  if (!isRecord(value)) return JSON.stringify(value ?? null);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const members = keys.sort(compareBytes).map((key) => `${text(key)}:${untyped(value[key])}`);
  return `{${members.join(',')}}`;
}

export function list<T>(item: Writer<T>): Writer<readonly T[]> {
  return (items) => `[${items.map((value) => item(value)).join(',')}]`;
}

/** Writes the declared fields in the order of their declaration, and drops any other. */
export function struct<T extends object>(fields: { [K in keyof T]-?: Field<T[K] & {}> }): Writer<T> {
  const declared = Object.entries(fields) as [keyof T & string, Field<unknown>][];
  return (value) => {
    const members: string[] = [];
    for (const [key, field] of declared) {
      const json = field(value[key] ?? undefined);
      if (json !== undefined) members.push(`"${key}":${json}`);
    }
    return `{${members.join(',')}}`;
  };
}

/** Always written; `zero` stands in when it is absent. */
export function always<T>(write: Writer<T>, zero: string): Field<T> {
  return (value) => (value === undefined ? zero : write(value));
}

/** Written whenever it is there, also as `false`, `0`, `{}` or `[]`. */
export function whenPresent<T>(write: Writer<T>): Field<T> {
  return (value) => (value === undefined ? undefined : write(value));
}

/** Left out when it is absent, `""`, `false` or `[]`. */
export function unlessEmpty<T>(write: Writer<T>): Field<T> {
  return (value) => (!value || (Array.isArray(value) && value.length === 0) ? undefined : write(value));
}

export const never: Field<unknown> = () => undefined;

export function bytesOf(json: string): number {
  return Buffer.byteLength(json);
}

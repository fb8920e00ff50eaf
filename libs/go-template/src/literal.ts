import { fromBytes, strayByte, toBytes } from './bytes';

const ESCAPES = new Map(
  Object.entries({ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\\': '\\' }),
);
const ESCAPED = new Map([...ESCAPES].map(([letter, character]) => [character, `\\${letter}`]));
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-3][0-7]{2}|.)/gsu;

export const isCodePoint = (code: number): boolean =>
  code >= 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);

/** The text of a Go string or character literal, or undefined if an escape is invalid. */
export function unquote(literal: string): string | undefined {
  const [mark, body] = [literal.charAt(0), literal.slice(1, -1)];
  if (mark === '`') return body.replaceAll('\r', '');
  let valid = true;
  const text = body.replace(ESCAPE, (_, escape: string) => {
    const simple = escape === mark ? mark : ESCAPES.get(escape);
    if (simple) return simple;
    const code = /^\d/.test(escape) ? parseInt(escape, 8) : parseInt(escape.slice(1), 16);
    valid &&= escape.length > 2 && isCodePoint(code);
    if (!valid) return '';
    return /^u/i.test(escape) || mark === "'" ? String.fromCodePoint(code) : fromBytes(Buffer.of(code));
  });
  return valid ? fromBytes(toBytes(text)) : undefined;
}

/** Go's `%q`. */
export function quote(text: string, mark = '"', asciiOnly = false): string {
  const special = asciiOnly ? /["'\\]|[^ -~]/gu : /["'\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;
  const body = text.replace(special, (character) => {
    if (character === '"' || character === "'") return character === mark ? `\\${mark}` : character;
    const stray = strayByte(character);
    const code = stray ?? character.codePointAt(0) ?? 0;
    const [prefix, width] = stray || code < 0x80 ? ['x', 2] : code > 0xffff ? ['U', 8] : ['u', 4];
    return ESCAPED.get(character) ?? `\\${prefix}${code.toString(16).padStart(width, '0')}`;
  });
  return mark + body + mark;
}

const INTEGER = /^([+-]?)(0x(?:_?[\da-f])+|0o?(?:_?[0-7])+|0b(?:_?[01])+|0|[1-9](?:_?\d)*)$/i;
const LONGEST_INTEGER = 200;

/** An integer in Go's syntax, of any size. */
export function parseInteger(text: string): bigint | undefined {
  const [, sign, digits] = (text.length <= LONGEST_INTEGER && INTEGER.exec(text)) || [];
  if (digits === undefined) return undefined;
  const magnitude = BigInt(digits.replaceAll('_', '').replace(/^0(?=\d)/, '0o'));
  return sign === '-' ? -magnitude : magnitude;
}

export const fitsInt64 = (value: bigint): boolean => BigInt.asIntN(64, value) === value;

/** A finite float in Go's decimal or hexadecimal syntax. */
export function parseFloat64(literal: string): number | undefined {
  const text = literal.replace(/(?<=[\da-f])_(?=[\da-f])/gi, '');
  const [, sign, whole = '', fraction = '', exponent] =
    /^([+-]?)0x([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i.exec(text) ?? [];
  let value = NaN;
  if (exponent) {
    value = (sign === '-' ? -1 : 1) * parseInt(whole + fraction, 16) * 2 ** (+exponent - 4 * fraction.length);
  } else if (/^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text)) {
    value = Number(text);
  }
  return Number.isFinite(value) ? value : undefined;
}

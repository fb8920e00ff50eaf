import { exactInteger } from './exact-integers';
import { isContainer } from '../object';
import { wellFormed } from '../values/text';

export interface JsonStyle {
  keys?: (map: object) => string[];
  key?: (key: string) => string;
  text?: (text: string) => string;
  /** Write long integers as `parseJson` read them, not rounded. */
  exact?: boolean;
}

interface Open {
  container: Record<string, unknown>;
  /** Undefined for a list. */
  keys: string[] | undefined;
  length: number;
  next: number;
}

/** What JSON leaves as it is, and YAML refuses, takes for a line break, or may drop. */
const NOT_YAML = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;
/** Printable ASCII that needs no escape, as nearly every key and value is. */
const PLAIN = /^[ !#-[\]-~]*$/;
/** YAML looks 1,024 characters ahead for a key's colon. A longer key has to be announced with `?`. */
const MAX_SIMPLE_KEY_BYTES = 1000;
/** Past anything that the API server stores, so only a value that contains itself gets here. */
const MAX_OPEN = 1_000_000;

/** As `JSON.stringify`, at any depth. */
export function writeJson(value: unknown, style: JsonStyle = {}): string {
  const { keys: keysOf = Object.keys, text = JSON.stringify, key: keyText = text, exact } = style;
  const open: Open[] = [];
  const begin = (member: unknown): string => {
    const item = hasToJson(member) ? member.toJSON() : member;
    if (typeof item === 'string') return text(item);
    if (typeof item === 'bigint') return String(item);
    if (!isContainer(item)) return JSON.stringify(item) ?? 'null';
    const keys = Array.isArray(item) ? undefined : keysOf(item).filter((key) => isWritten(item[key]));
    if (open.push({ container: item, keys, length: Number((keys ?? item).length), next: 0 }) > MAX_OPEN)
      throw new TypeError('a value that contains itself has no JSON form');
    return keys ? '{' : '[';
  };

  if (!isWritten(value)) return JSON.stringify(value);
  let json = begin(value);
  for (let top = open.at(-1); top; top = open.at(-1)) {
    const { container, keys, length } = top;
    const at = top.next++;
    if (at === length) {
      json += keys ? '}' : ']';
      open.pop();
      continue;
    }
    const key = keys?.[at];
    if (at > 0) json += ',';
    if (key !== undefined) json += `${keyText(key)}:`;
    json += begin((exact ? exactInteger(container, key ?? at) : undefined) ?? container[key ?? at]);
  }
  return json;
}

/** A request's body as JSON. */
export function formatJson(value: unknown): string {
  return writeJson(value, { exact: true });
}

/**
 * The body of an apply, which the API server reads as YAML: not all JSON means the same there. The result is still
 * JSON, unless a key is very long or a text is mostly control characters.
 */
export function formatFlowYaml(value: unknown): string {
  return writeJson(value, {
    exact: true,
    key(key) {
      if (key.length < MAX_SIMPLE_KEY_BYTES - 2 && PLAIN.test(key)) return `"${key}"`;
      const text = quoted(key);
      return Buffer.byteLength(text) > MAX_SIMPLE_KEY_BYTES ? `? ${text}` : text;
    },
    text(text) {
      if (PLAIN.test(text)) return `"${text}"`;
      const escaped = quoted(text);
      // Escapes take up to six times the room, and the server reads a body of only twice the size that it stores.
      const bloated =
        escaped.length > 2 * text.length + 256 && Buffer.byteLength(escaped) > 2 * Buffer.byteLength(text);
      return bloated ? `!!binary "${Buffer.from(text).toString('base64')}"` : escaped;
    },
  });
}

function quoted(text: string): string {
  return JSON.stringify(wellFormed(text)).replace(
    NOT_YAML,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function isWritten(value: unknown): boolean {
  return value !== undefined && typeof value !== 'function' && typeof value !== 'symbol';
}

function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return isContainer(value) && typeof value.toJSON === 'function';
}

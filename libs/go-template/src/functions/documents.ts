import { formatYaml, parseYaml } from '@tessera/objects';
import { wellFormed } from '../bytes';
import { defineFunction as fn, type Functions } from '../function';
import { fromJson, toJson } from '../json';
import type { Budget } from '../limits';
import { checkWritable, ownBytes, sortedEntries, Struct, type Value } from '../value';

const escapeUnit = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** JSON as Go writes it: keys sorted, integers exact, and with `<`, `>` and `&` escaped unless `raw`. */
function writeJson(root: Value, budget: Budget, { raw = false, pretty = false } = {}): string {
  checkWritable(root, budget, pretty ? 2 : 0);
  const escaped = raw ? /[\u2028\u2029]/g : /[<>&\u2028\u2029]/g;
  const write = (value: Value, margin: string): string => {
    budget.visit(1);
    if (value instanceof Struct) return write(value.json, margin);
    if (typeof value === 'number' && !Number.isFinite(value)) throw new Error('JSON has no infinity or NaN');
    if (typeof value === 'string') {
      return JSON.stringify(wellFormed(value)).replace(escaped, (character) => {
        budget.step();
        return escapeUnit(character);
      });
    }
    if (typeof value !== 'object' || value === null) return String(value);
    const inner = pretty ? `${margin}  ` : '';
    const members = Array.isArray(value)
      ? value.map((item) => write(item, inner))
      : sortedEntries(value, budget).map(
          ([key, item]) => `${write(key, '')}:${pretty ? ' ' : ''}${write(item, inner)}`,
        );
    const body = members.length > 0 ? inner + members.join(`,${inner}`) + margin : '';
    return Array.isArray(value) ? `[${body}]` : `{${body}}`;
  };
  return write(root, pretty ? '\n' : '');
}

function countOf(text: string, characters: string): number {
  let count = 0;
  for (const character of characters) {
    for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  }
  return count;
}

function adopt(parsed: unknown, number: (value: number) => Value, budget: Budget, depth = 0): Value {
  budget.check('nesting', depth);
  budget.visit(1);
  if (typeof parsed === 'number') return number(parsed);
  const member = (item: unknown): Value => adopt(item, number, budget, depth + 1);
  const value = Array.isArray(parsed)
    ? parsed.map(member)
    : typeof parsed === 'object' && parsed !== null
      ? new Map(Object.entries(parsed).map(([key, item]) => [key, member(item)]))
      : fromJson(parsed);
  budget.allocate(ownBytes(value));
  return value;
}

/** Undefined if the text is not JSON. Every number is a float, as in Sprig. */
function readJson(text: string, budget: Budget): Value | undefined {
  budget.allocate(64 * countOf(text, '[{,'));
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    budget.step(20);
    return undefined;
  }
  return adopt(parsed, (value) => value, budget);
}

const YAML_STEPS = { document: 100, node: 10 };

export const documentFunctions: Functions = {
  toJson: fn(['any'], (value, { budget }) => writeJson(value, budget)),
  toRawJson: fn(['any'], (value, { budget }) => writeJson(value, budget, { raw: true })),
  toPrettyJson: fn(['any'], (value, { budget }) => writeJson(value, budget, { pretty: true })),
  fromJson: fn(['string'], (text, { budget }) => readJson(text, budget) ?? null),
  mustFromJson: fn(['string'], (text, { budget }) => {
    const value = readJson(text, budget);
    // The parser's own message quotes the text, which may have come from a Secret.
    if (value === undefined) throw new Error('the text is not valid JSON');
    return value;
  }),
  toYaml: fn(['any'], (value, { budget }) => {
    checkWritable(value, budget, 2);
    const text = formatYaml(toJson(value, budget), { fold: false, indentLists: true });
    budget.step(text.length / 16 + 4 * countOf(text, '\n'));
    return text.slice(0, -1);
  }),
  fromYaml: fn(['string'], (text, { budget }) => {
    budget.step(YAML_STEPS.document + text.length / 4 + YAML_STEPS.node * countOf(text, '\n\r,:[{?-'));
    return adopt(parseYaml(text), fromJson, budget);
  }),
};

import { hash } from 'node:crypto';
import { exactInteger } from './exact-integers';
import { writeJson } from './json';
import { isContainer } from '../object';
import { wellFormed } from '../values/text';

export function sha256(text: string): string {
  return hash('sha256', text);
}

/** JSON that does not depend on the order in which keys were added. */
export function canonicalJson(value: unknown): string {
  return writeJson(value, { keys: canonicalKeys });
}

/** Stored hashes rest on an object's own order, which puts keys that are whole numbers first. */
function canonicalKeys(map: object): string[] {
  const keys = Object.keys(map);
  const mayHaveNumbers = /^\d/.test(keys[0] ?? '');
  keys.sort();
  return mayHaveNumbers ? Object.keys(Object.fromEntries(keys.map((key) => [key, true]))) : keys;
}

/** Whether two values would be stored alike: key order and undefined members play no part. */
export function sameJson(first: unknown, second: unknown): boolean {
  const pending = [first, second];
  while (pending.length > 0) {
    const b = pending.pop();
    const a = pending.pop();
    if (a === b) continue;
    if (typeof a === 'string' && typeof b === 'string') {
      if (a.length !== b.length || wellFormed(a) !== wellFormed(b)) return false;
      continue;
    }
    if (!isContainer(a) || !isContainer(b) || Array.isArray(a) !== Array.isArray(b)) return false;
    if (Array.isArray(a) && a.length !== b.length) return false;
    for (const key of Object.keys(a)) {
      const exact = exactInteger(a, key);
      if (exact !== undefined && exact !== (exactInteger(b, key) ?? exact)) return false;
      pending.push(a[key], Object.hasOwn(b, key) ? b[key] : undefined);
    }
    if (Object.keys(b).some((key) => !Object.hasOwn(a, key) && b[key] !== undefined)) return false;
  }
  return true;
}

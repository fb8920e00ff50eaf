// The API server stores 64-bit integers, and a JavaScript number holds 53 bits. Such a field stays an ordinary,
// rounded number, and the exact value is noted for its map or list, for when that is written or compared.
// A copy of that very map or list has only the rounded number.
import { isContainer } from '../object';

const notes = new WeakMap<object, Map<string, bigint>>();
/** Spelled out, because V8 then skips eight characters at a time. `LONG_INTEGER` takes as long as parsing does. */
const MANY_DIGITS = /\d\d\d\d\d\d\d\d\d{8}[,\]}]/;
const LONG_INTEGER = /(?<=[:,[])(-?[1-9]\d{6,9})(\d{9})(?=[,\]}])/g;

/** `JSON.parse` for the API server's JSON, which notes the integers that it has to round. */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!MANY_DIGITS.test(text)) return value;
  // Node 20 gives a reviver no source text. So each long integer is read again, as a list of two short ones.
  const halved = text.replace(LONG_INTEGER, '[$1,1$2]');
  if (halved.length === text.length) return value;
  const pending: [unknown, unknown][] = [[value, JSON.parse(halved)]];
  for (const [item, twin] of pending) {
    if (!isContainer(item) || !isContainer(twin)) continue;
    for (const [key, member] of Object.entries(item)) {
      const halves = twin[key];
      if (isContainer(member)) pending.push([member, halves]);
      else if (isRounded(member) && Array.isArray(halves)) {
        const exact = BigInt(String(halves[0]) + String(halves[1]).slice(1));
        notes.set(item, (notes.get(item) ?? new Map<string, bigint>()).set(key, exact));
      }
    }
  }
  return value;
}

/** What the server sent for this member of a map or list, if that was too long for a number and is still there. */
export function exactInteger(container: object, key: string | number): bigint | undefined {
  const value = (container as Record<string, unknown>)[key];
  const exact = isRounded(value) ? notes.get(container)?.get(String(key)) : undefined;
  return exact !== undefined && Number(exact) === value ? exact : undefined;
}

function isRounded(value: unknown): boolean {
  return typeof value === 'number' && !Number.isSafeInteger(value);
}

// The difference of two JSON values, as the fields and list items that changed.
import { canonicalJson, isRecord, sameJson } from '@tessera/objects';
import { diffArrays } from 'diff';

/** An absent side means that the value was added or removed. */
export interface Difference {
  /** Such as `spec.containers[fe-image].image`. An item is named if it has a name, and else numbered. */
  path: string;
  before?: unknown;
  after?: unknown;
}

const NAMING_KEYS = [
  'id',
  'name',
  'path',
  'pathname',
  'mountPath',
  'title',
  'groupId',
  'href',
  'url',
  'module',
];
/** Past this many edits, aligning two lists costs more than it tells. */
const MAX_EDITS = 2000;

export function differences(before: unknown, after: unknown, path = ''): Difference[] {
  if (sameJson(before, after)) return [];
  if (Array.isArray(before) && Array.isArray(after)) return inLists(before, after, path);
  if (!isRecord(before) || !isRecord(after)) return [{ path, before, after }];
  const own = (map: Record<string, unknown>, key: string): unknown =>
    Object.hasOwn(map, key) ? map[key] : undefined;
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .sort()
    .flatMap((key) => differences(own(before, key), own(after, key), pathTo(path, key)));
}

function pathTo(path: string, key: string): string {
  if (!/^[\w-]+$/.test(key)) return `${path}[${JSON.stringify(key)}]`;
  return path ? `${path}.${key}` : key;
}

function nameOf(item: unknown): string | undefined {
  const names = isRecord(item) ? NAMING_KEYS.map((key) => item[key]) : [];
  return names.find((name): name is string => typeof name === 'string' && name !== '');
}

/** Aligned by name, so that one new item does not show as a change to all that follow it. */
function inLists(before: unknown[], after: unknown[], path: string): Difference[] {
  const identities = (list: unknown[]): string[] => list.map((item) => nameOf(item) ?? canonicalJson(item));
  const runs = diffArrays(identities(before), identities(after), { maxEditLength: MAX_EDITS });
  if (!runs) return [{ path, before, after }];

  const found: Difference[] = [];
  const compare = (old: unknown, fresh: unknown, index: number): void => {
    for (const one of differences(old, fresh, `${path}[${nameOf(fresh ?? old) ?? index}]`)) found.push(one);
  };
  let [from, to] = [0, 0];
  let gone: number[] = [];
  const flush = (): void => gone.splice(0).forEach((index) => compare(before[index], undefined, index));
  for (const { added, removed, count } of runs) {
    if (removed) gone = Array.from({ length: count }, () => from++);
    else if (!added) flush();
    for (let left = removed ? 0 : count; left > 0; left--, to++) {
      // An item without a name that stands where another stood is that one, edited.
      const edited = added && gone[0] !== undefined && !nameOf(before[gone[0]]) && !nameOf(after[to]);
      const index = added ? (edited ? gone.shift() : undefined) : from++;
      if (!edited) flush();
      compare(index === undefined ? undefined : before[index], after[to], to);
    }
  }
  flush();
  return found;
}

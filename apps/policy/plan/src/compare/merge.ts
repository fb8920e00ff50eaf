import { isRecord } from '@tessera/objects';
import { member } from '../json';
import { equalItem } from './equal';

export function nameOfItem(item: unknown): string | undefined {
  const name = member(item, 'name');
  return typeof name === 'string' && name !== '' ? name : undefined;
}

/** The live value with a `musthave` template worked in. Neither is changed. */
export function merge(stated: unknown, live: unknown): unknown {
  if (isRecord(live) && stated === null) return live;
  if (isRecord(live) && isRecord(stated)) {
    const merged = Object.entries(stated).map(
      ([key, value]) => [key, merge(value, member(live, key))] as const,
    );
    return { ...live, ...Object.fromEntries(merged) };
  }
  return Array.isArray(live) && Array.isArray(stated) ? mergeLists(stated, live) : stated;
}

function arePartners(stated: unknown, live: unknown): boolean {
  const name = nameOfItem(stated);
  return (name !== undefined && name === nameOfItem(live)) || equalItem(merge(stated, live), live, 'lenient');
}

function mergeLists(stated: unknown[], live: unknown[]): unknown[] {
  const merged = [...stated];
  const free = [...stated.keys()];
  for (const item of live) {
    const at = free.findIndex((index) => arePartners(stated[index], item));
    const [partner] = at < 0 ? [] : free.splice(at, 1);
    if (partner === undefined) merged.push(item);
    else merged[partner] = merge(stated[partner], item);
  }
  return merged;
}

import { setTimeout as sleep } from 'node:timers/promises';

/** How many requests a plain client, and the user who brings the load, keep under way. */
const CONCURRENCY = 16;

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

export async function inParallel<T>(items: readonly T[], work: (item: T) => Promise<unknown>): Promise<void> {
  const rest = items.values();
  await Promise.all(
    range(CONCURRENCY).map(async () => {
      for (const item of rest) await work(item);
    }),
  );
}

/** Starts on each item at its own time, however long the ones before it take. */
export async function paced<T>(
  items: Iterable<T>,
  perSecond: number,
  work: (item: T) => Promise<unknown>,
): Promise<void> {
  const started = performance.now();
  const begun: Promise<unknown>[] = [];
  const failures: unknown[] = [];
  for (const item of items) {
    await sleep(Math.max(started + (begun.length * 1000) / perSecond - performance.now(), 0));
    if (failures.length > 0) break;
    begun.push(work(item).catch((error: unknown) => failures.push(error)));
  }
  await Promise.all(begun);
  if (failures.length > 0) throw failures[0];
}

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

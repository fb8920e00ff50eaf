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

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

import { messageOf } from '@tessera/kube';

/** Like `Promise.all`, but nothing is left running behind a failure, and the error names the first few. */
export async function together<T>(work: readonly Promise<T>[]): Promise<T[]> {
  const outcomes = await Promise.allSettled(work);
  const failures = outcomes.flatMap((one) => (one.status === 'rejected' ? messageOf(one.reason) : []));
  if (failures.length > 0) throw new Error(`${failures.length} failed:\n${failures.slice(0, 3).join('\n')}`);
  return Promise.all(work);
}

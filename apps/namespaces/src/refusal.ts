import { ApiError } from '@tessera/kube';
import type { Stored } from '@tessera/objects';
import type { Context } from '@tessera/runtime';

/** Turns the server's no into a Warning Event, for a write that is then retried. Any other error is thrown on. */
export async function reportRefusal(
  error: unknown,
  attempt: string,
  context: Context,
  about?: Stored,
): Promise<void> {
  if (!(error instanceof ApiError)) throw error;
  context.log.warn({ attempt, detail: error.message }, 'not applied');
  await context.warnOnce('WriteRefused', `could not ${attempt}: ${error.message}`, about);
}

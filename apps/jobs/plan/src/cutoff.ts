import type { Failure, FrontendEnvironment } from '@tessera/frontend-api';
import { z } from 'zod';

/** The instant before which a push no longer counts. */
export type Cutoff =
  { state: 'none' } | { state: 'invalid'; warning: Failure } | { state: 'future' | 'passed'; time: Date };

const rfc3339 = z.iso.datetime({ offset: true });

export function cutoffOf({ metadata, spec }: FrontendEnvironment, now: Date): Cutoff {
  const text = spec?.deployCutoffTimestampPushCache;
  if (!text) return { state: 'none' };
  if (!rfc3339.safeParse(text).success) {
    const message = `spec.deployCutoffTimestampPushCache of FrontendEnvironment ${metadata.name} is ignored: it is not an RFC 3339 time such as 2030-01-31T12:00:00Z`;
    return { state: 'invalid', warning: { reason: 'InvalidCutoff', message } };
  }
  const time = new Date(text);
  return { state: time > now ? 'future' : 'passed', time };
}

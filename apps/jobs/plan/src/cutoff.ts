import type { FrontendEnvironment } from '@tessera/frontend-api';
import { z } from 'zod';

/** The instant before which a push no longer counts. */
export type Cutoff = { state: 'none' | 'invalid' } | { state: 'future' | 'passed'; time: Date };

const rfc3339 = z.iso.datetime({ offset: true });

export function cutoffOf({ spec }: FrontendEnvironment, now: Date): Cutoff {
  const text = spec?.deployCutoffTimestampPushCache;
  if (!text) return { state: 'none' };
  if (!rfc3339.safeParse(text).success) return { state: 'invalid' };
  const time = new Date(text);
  return { state: time > now ? 'future' : 'passed', time };
}

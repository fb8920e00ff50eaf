import type { Contests } from '@tessera/apply';
import type { EventBus } from '@tessera/events';
import type { Cache } from '@tessera/kube';
import type { Logger } from 'pino';
import type { Caches } from '../declaration/declaration';
import type { Membership } from '../replicas/membership';
import type { Shares } from '../replicas/shares';
import type { Metrics } from '../monitoring/metrics';
import type { Congestion } from '../queue/congestion';
import type { Settings } from './settings';
import type { WriteLimits } from '../reconcile/write-limits';

/** `finalizing`: a CRD is missing, so nothing can be planned, but deletions must not hang. */
export type Phase = 'paused' | 'finalizing' | 'running';

/** What the reconcilers of one process share. */
export interface Services {
  manager: string;
  predecessorManager?: string;
  settings: Settings;
  log: Logger;
  metrics: Metrics;
  cluster: Cache;
  caches: Caches;
  bus: EventBus;
  membership: Membership;
  shares: Shares;
  /** Aborted on shutdown. */
  signal: AbortSignal;
  phase(): Phase;
  congestion: Congestion;
  writeLimits: WriteLimits;
  /** Over the status and the finalizers of reconciled objects. */
  contests: Contests;
}

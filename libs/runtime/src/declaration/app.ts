import type { V1PolicyRule } from '@kubernetes/client-node';
import type { Cache, CacheOptions } from '@tessera/kube';
import type { Kind } from '@tessera/objects';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { Caches, Debounce, Declaration } from './declaration';
import { type FlagValues, type Flags, textFlag } from '../process/flags';
import type { Settings } from '../process/settings';
import type { Reconciler } from './reconciler';

/** The running process, as an app's `start` sees it. */
export interface Host {
  log: Logger;
  registry: Registry;
  /** The cluster's client, discovery and informers, for what happens outside a reconcile. */
  cluster: Cache;
  /** The declared caches, with the outlines of a split source. They may be read once `isSynced` is true. */
  caches: Caches;
  isSynced(): boolean;
  /** Aborted on shutdown. */
  signal: AbortSignal;
  /** Queues a key for one of this app's reconcilers. */
  wake(reconciler: Pick<Declaration, 'name'>, key: string, debounce?: Debounce): void;
  /** While `problem` returns a cause, nothing is reconciled and `/readyz` names it. It is called often. */
  gate(problem: () => string | undefined): void;
  /** While `problem` returns a cause, this probe fails and names it. Work goes on. */
  probe(path: '/healthz' | '/readyz', problem: () => string | undefined): void;
  /** Opens a second cluster, for `Context.on`. */
  connect(kubeconfig: string, options?: Pick<CacheOptions, 'definitions'>): Promise<Cache>;
}

/** The program that an app takes over from. Nothing is written while its Lease is renewed; then plans take its fields. */
export interface Predecessor {
  /** Its field manager. */
  manager: string;
  lease: string;
  /** The key of a flag of the app that gives the Lease another name. Its role may then watch any Lease. */
  leaseFlag?: string;
  /** A Lease without a holder, which it renews even when it elects no leader. It runs for `seconds` after each renewal. */
  heartbeat?: { lease: string; seconds: number };
  /** The default of `--predecessor-namespace`. Elsewhere, any tenant could make a Lease of that name. */
  namespace: string;
}

/** One controller: a process, a ServiceAccount and the field manager `tessera-<name>`. */
export interface App<F extends Flags = Flags> {
  name: string;
  /** One line, for `--help`. */
  summary: string;
  /** One with the key of a common flag takes its place. */
  flags: F;
  /** Other spellings, each with the key of the flag that it sets: `{ '--metrics-addr': 'metricsBindAddress' }`. */
  flagAliases?: Record<string, string>;
  /** Settings that follow from its flags. `start` finds them among the flags, too. */
  configure?(flags: FlagValues<F>): Promise<Partial<Settings>> | Partial<Settings>;
  /** Every reconciler's declaration, as far as it is known before the flags are read. */
  declarations: readonly Declaration[];
  /** Kinds whose CRDs it ships although nothing reconciles them. */
  alsoDefines?: readonly Kind[];
  /** Rights beyond those that the declarations imply. */
  rules?: readonly V1PolicyRule[];
  predecessor?: Predecessor;
  /** @deprecated Use `predecessor`. */
  replaces?: Predecessor;
  /** A thrown error stops the process with its message. */
  start(flags: FlagValues<F>, host: Host): Promise<Reconciler[]> | Reconciler[];
}

export function defineApp<F extends Flags>(app: App<F>): App<F> {
  return app;
}

export function predecessorOf(app: Pick<App, 'predecessor' | 'replaces'>): Predecessor | undefined {
  return app.predecessor ?? app.replaces;
}

/** The further flags of a controller that replaces another program. */
export function takeoverFlags(app: Pick<App, 'predecessor' | 'replaces'>): Flags {
  const predecessor = predecessorOf(app);
  if (!predecessor) return {};
  const help = `where the program that this replaces keeps its Lease ${predecessor.lease}; * for anywhere`;
  return { predecessorNamespace: textFlag(help, predecessor.namespace) };
}

/** The app's field manager, and the name of its Deployment, ServiceAccount and roles. */
export function managerOf({ name }: Pick<App, 'name'>): string {
  return `tessera-${name}`;
}

import { setMaxListeners } from 'node:events';
import { Contests } from '@tessera/apply';
import { EventBus } from '@tessera/events';
import {
  Cache,
  type CacheOptions,
  Client,
  type ClientOptions,
  loadConnection,
  messageOf,
} from '@tessera/kube';
import { resourceName } from '@tessera/objects';
import { Registry, collectDefaultMetrics } from 'prom-client';
import { type App, managerOf, predecessorOf, takeoverFlags } from '../declaration/app';
import { HANDOVER, drain } from './drain';
import { serveEndpoints } from '../monitoring/endpoints';
import { type FlagValues, type Flags, parseFlags } from './flags';
import { registerGauges } from '../monitoring/gauges';
import { Membership } from '../replicas/membership';
import { Shares } from '../replicas/shares';
import { createMetrics } from '../monitoring/metrics';
import { Congestion } from '../queue/congestion';
import { createLog } from './log';
import { PacedClient } from './paced-client';
import type { Services } from './services';
import { COMMON_FLAGS, type Settings, natsSettings } from './settings';
import { Supervisor } from './supervisor';
import { WriteLimits } from '../reconcile/write-limits';

/** An app's whole `main`. What stops it from starting is one line on stderr and exit code 1. */
export async function run<F extends Flags>(app: App<F>, args = process.argv.slice(2)): Promise<void> {
  const manager = managerOf(app);
  try {
    const flags = parseFlags(
      { name: manager, summary: app.summary, flagAliases: app.flagAliases },
      { ...app.flags, ...takeoverFlags(app), ...COMMON_FLAGS, ...app.flags },
      args,
    );
    Object.assign(flags, await app.configure?.(flags));
    await start(app, flags as FlagValues<F>, flags as Settings);
  } catch (error) {
    console.error(`${manager}: ${messageOf(error)}`);
    process.exit(1);
  }
}

async function start<F extends Flags>(app: App<F>, flags: FlagValues<F>, settings: Settings): Promise<void> {
  const manager = managerOf(app);
  const log = createLog(app.name, settings);
  const registry = new Registry();
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  const metrics = createMetrics(registry);
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const stop = (code: number): void => {
    if (stopping.signal.aborted) return;
    log.info('draining');
    stopping.abort();
    void supervisor.drain().finally(() => process.exit(code));
  };

  const clusters: Cache[] = [];
  const connect = async (kubeconfig: string | undefined, options?: CacheOptions): Promise<Cache> => {
    const cluster = await openCluster(kubeconfig, options, { manager, settings, metrics, log });
    clusters.push(cluster);
    return cluster;
  };
  const cluster = await connect(settings.kubeconfig, { definitions: settings.onlyDefinition });
  const supervisor: Supervisor = new Supervisor(() => services);
  const congestion = new Congestion();
  const membership = new Membership(cluster, {
    manager,
    replicaId: settings.replicaId,
    namespace: settings.leaseNamespace,
    log,
    congestion,
    isFilling: () => !supervisor.hasBeenReady,
    onChange: () => supervisor.rebalance(),
    beforeHandover: () => drain(supervisor.controllers, services.bus, HANDOVER),
    onReturn(onlyLate) {
      log.warn(onlyLate ? 'the Lease was renewed late' : 'the Lease had lapsed; listing everything again');
      for (const informer of clusters.flatMap((each) => each.informers())) {
        if (onlyLate) informer.reconnect();
        else informer.relist();
      }
    },
    onReplaced() {
      log.error('another process runs under the same --replica-id');
      stop(1);
    },
  });
  const services: Services = {
    manager,
    predecessorManager: predecessorOf(app)?.manager,
    settings,
    log,
    metrics,
    cluster,
    caches: supervisor,
    signal: stopping.signal,
    phase: () => supervisor.phase(),
    congestion,
    writeLimits: new WriteLimits(),
    contests: new Contests(),
    bus: new EventBus(app.name, natsSettings(settings), {
      connectivity(connected) {
        if (connected) log.info('NATS is reachable');
        else log.warn('NATS is unreachable; handovers follow status meanwhile');
        supervisor.replanReceivers();
      },
      published: (event) => metrics.eventsPublished.inc({ event }),
      dropped: (reason) => metrics.eventsDropped.inc({ reason }),
      problem: (what, error) => log.warn({ what, error: messageOf(error) }, 'NATS problem'),
    }),
    membership,
    shares: new Shares(cluster, membership, () => supervisor.rebalance()),
  };
  process.on('SIGTERM', () => stop(0)).on('SIGINT', () => stop(0));

  registerGauges(registry, supervisor.controllers, services);
  const metricsAddress = settings.metricsBy === 'app' ? undefined : settings.metricsBindAddress;
  await serveEndpoints([metricsAddress, settings.healthProbeBindAddress], {
    registry,
    metricsAt: settings.metricsBy && [metricsAddress],
    unhealthy: () => supervisor.unhealthy(),
    unready: () => supervisor.unready(),
  });
  const reconcilers = await app.start(flags, {
    log,
    registry,
    cluster,
    caches: supervisor,
    signal: stopping.signal,
    connect,
    isSynced: () => supervisor.isSynced(),
    gate: (problem) => supervisor.gates.push(problem),
    probe: (path, problem) => supervisor.probes[path].push(problem),
    wake({ name }, key, debounce) {
      const queue = supervisor.controllers.find(({ reconciler }) => reconciler.name === name)?.queue;
      if (debounce) queue?.addDebounced(key, debounce);
      else queue?.add(key);
    },
  });
  supervisor.start(app, reconcilers);
}

async function openCluster(
  kubeconfig: string | undefined,
  cacheOptions: CacheOptions | undefined,
  { manager, settings, metrics, log }: Pick<Services, 'manager' | 'settings' | 'metrics' | 'log'>,
): Promise<Cache> {
  const connection = await loadConnection({ kubeconfig });
  const { host } = new URL(connection.server);
  const options: ClientOptions = {
    userAgent: manager,
    onResponse: (method, code) => metrics.requests.inc({ method, host, code: code ?? '<error>' }),
  };
  const { requestRate } = settings;
  const client = requestRate
    ? new PacedClient(connection, options, requestRate)
    : new Client(connection, options);
  return new Cache(client, {
    ...cacheOptions,
    watchTimeoutSeconds: settings.watchTimeout / 1000,
    onError: ({ kind }, error) =>
      log.warn({ resource: resourceName(kind), error: messageOf(error) }, 'watch failed'),
  });
}

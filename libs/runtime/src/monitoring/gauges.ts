import { conditionsOf, resourceName } from '@tessera/objects';
import { Gauge, type LabelValues, type Registry } from 'prom-client';
import type { Controller } from '../reconcile/controller';
import type { Services } from '../process/services';

/** A gauge that is computed anew for every scrape, so that a series goes when its object does. */
export function scrapedGauge<L extends string = never>(
  registry: Registry,
  { name, help, labelNames = [] }: { name: string; help: string; labelNames?: readonly L[] },
  collect: (gauge: Gauge<L>) => void,
): void {
  new Gauge<L>({
    name,
    help,
    labelNames,
    registers: [registry],
    collect() {
      this.reset();
      collect(this);
    },
  });
}

export function registerGauges(
  registry: Registry,
  controllers: readonly Controller[],
  services: Services,
): void {
  const perController = (name: string, help: string, value: (controller: Controller) => number): void => {
    const labelNames = name.startsWith('workqueue_') ? ['controller', 'name'] : ['controller'];
    scrapedGauge(registry, { name, help, labelNames }, (gauge) => {
      for (const controller of controllers) {
        const labels: LabelValues<string> = Object.fromEntries(
          labelNames.map((label) => [label, controller.reconciler.name]),
        );
        gauge.set(labels, value(controller));
      }
    });
  };
  const single = (name: string, help: string, value: () => number | boolean): void =>
    scrapedGauge(registry, { name, help }, (gauge) => gauge.set(Number(value())));

  perController('workqueue_depth', 'Keys waiting for a worker.', ({ queue }) => queue.depth);
  perController(
    'workqueue_longest_running_processor_seconds',
    'Age of the oldest reconcile under way.',
    ({ queue }) => queue.longestTakenMs / 1000,
  );
  perController(
    'workqueue_unfinished_work_seconds',
    'Sum of the ages of the reconciles under way.',
    ({ queue }) => queue.totalTakenMs / 1000,
  );
  perController('controller_runtime_active_workers', 'Reconciles under way.', ({ active }) => active);
  perController(
    'controller_runtime_max_concurrent_reconciles',
    'Reconciles allowed at once.',
    ({ concurrency }) => concurrency,
  );
  perController(
    'tessera_keys_owned',
    "Objects that are this replica's to reconcile.",
    (controller) => controller.owned().length,
  );
  single(
    'tessera_ready',
    'Whether this replica is reconciling; /readyz says why not.',
    () => services.phase() === 'running',
  );
  single(
    'tessera_replicas',
    'Replicas that share the keys, as this one sees them.',
    () => services.membership.size,
  );
  single(
    'tessera_worker_share',
    'The part of its workers that this replica uses. Below 1 while the API server is behind.',
    () => services.congestion.share,
  );
  if (services.settings.natsUrl)
    single('tessera_nats_connected', 'Whether NATS is reachable.', () => services.bus.connected);

  const conditions = {
    name: 'tessera_conditions',
    help: 'Objects of this replica, by the conditions that it owns.',
    labelNames: ['kind', 'type', 'status'],
  };
  scrapedGauge(registry, conditions, (gauge) => {
    for (const controller of controllers) {
      for (const object of controller.owned()) {
        for (const { type, status } of conditionsOf(object)) {
          if (controller.reconciler.conditions.includes(type)) gauge.inc({ kind: object.kind, type, status });
        }
      }
    }
  });

  const watchAge = {
    name: 'tessera_watch_age_seconds',
    help: 'Time since the stalest cache of a resource was last known to be current.',
    labelNames: ['resource'],
  };
  scrapedGauge(registry, watchAge, (gauge) => {
    const stalestLast = services.cluster
      .informers()
      .filter(({ served }) => served)
      .sort((a, b) => b.lastContact - a.lastContact);
    for (const { source, lastContact } of stalestLast)
      gauge.set({ resource: resourceName(source.kind) }, (performance.now() - lastContact) / 1000);
  });
}

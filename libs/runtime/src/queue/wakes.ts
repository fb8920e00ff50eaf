import type { CloudEvent } from '@tessera/events';
import { type Informer, reaches } from '@tessera/kube';
import { type Stored, describe, keyOf, nameOf, sameJson } from '@tessera/objects';
import { type Declaration, type Owned, type Watch, ownerKeysOf } from '../declaration/declaration';
import type { WorkQueue } from './queue';
import type { Services } from '../process/services';

/** How long an event waits for the cache to show the write that it follows. */
const CATCH_UP_MS = 5000;
/** Anyone on NATS can send events, so only so many may wait for the cache at once. */
const MAX_PENDING_EVENTS = 10_000;

/** Turns everything that a reconciler declares into keys on its queue. */
export function connectWakes(declaration: Declaration, queue: WorkQueue, services: Services): void {
  const itself: Watch = {
    source: declaration.for,
    keys: ({ metadata }) => [keyOf(metadata)],
    changed: (before, after) =>
      (declaration.ignoresFinalizers ? deletionBegan : lifecycleChanged)(before, after) ||
      (declaration.changed?.(before, after) ?? true),
  };
  const owned = (declaration.owns ?? []).map((declared) => ownerWatch(declaration, declared));
  for (const watch of [itself, ...owned, ...(declaration.watches ?? [])]) {
    const informer = services.cluster.acquire(watch.source);
    const creditHandover = receiveHandovers(watch, informer, queue, services);
    informer.onChange((before, after) => {
      const object = after ?? before;
      if (!object || (before && after && !matters(watch, before, after, services))) return;
      const cause = (before && after && creditHandover?.(after)) || `the watch of ${describe(object)}`;
      const keys = [before, after].flatMap((version) => (version ? keysOf(watch, version, services) : []));
      for (const key of new Set(keys)) {
        if (watch.debounce) queue.addDebounced(key, watch.debounce, cause);
        else queue.add(key, 'urgent', cause);
      }
    });
  }
}

function deletionBegan({ metadata: before }: Stored, { metadata: after }: Stored): boolean {
  return before.deletionTimestamp !== after.deletionTimestamp;
}

function lifecycleChanged(before: Stored, after: Stored): boolean {
  return deletionBegan(before, after) || !sameJson(before.metadata.finalizers, after.metadata.finalizers);
}

function ownerWatch(declaration: Declaration, owned: Owned): Watch {
  return {
    source: owned.source,
    debounce: owned.debounce,
    changed: (before, after) => lifecycleChanged(before, after) || (owned.changed?.(before, after) ?? true),
    keys: (object) => ownerKeysOf(declaration, owned, object),
  };
}

/** A change that cannot be judged gets a look, so that its object can get a condition. */
function matters(watch: Watch, before: Stored, after: Stored, { log }: Services): boolean {
  try {
    return watch.changed?.(before, after) !== false;
  } catch (err) {
    log.error({ err, kind: after.kind, key: keyOf(after.metadata) }, 'could not compare two versions');
    return true;
  }
}

/** One object that breaks a mapping must not stop the watch that all share. */
function keysOf(watch: Watch, object: Stored, { caches, log }: Services): readonly string[] {
  try {
    return watch.keys(object, caches);
  } catch (err) {
    log.error({ err, kind: object.kind, key: keyOf(object.metadata) }, 'could not map a change to keys');
    return [];
  }
}

/**
 * An event only says where to look: what is planned comes from the cache, so a forged one can do no harm.
 * Returns the function to call when the watch brings the fact. That counts which came first, and names the event
 * if it did.
 */
function receiveHandovers(
  watch: Watch,
  informer: Informer,
  queue: WorkQueue,
  services: Services,
): ((object: Stored) => string | undefined) | undefined {
  const { event: contract } = watch;
  if (!contract) return undefined;
  const { bus, metrics } = services;
  const event = contract.name;
  const causeOf = (object: Stored): string => `the event ${event} about ${describe(object)}`;
  /** The events that the cache has yet to catch up with. */
  const ahead = new Set<CloudEvent>();
  for (const by of ['event', 'watch']) metrics.handoverWakes.inc({ event, by }, 0);

  bus.subscribe(contract, (received) => {
    if (ahead.size >= MAX_PENDING_EVENTS) return metrics.eventsDropped.inc({ reason: 'overflow' });
    ahead.add(received);
    void informer
      .until(() => informer.hasSeen(received.resourceversion), CATCH_UP_MS)
      .then(() => {
        ahead.delete(received);
        const object = informer.get(nameOf(received.subject));
        if (!object) return;
        metrics.handovers.inc({ event });
        const cause = causeOf(object);
        for (const key of keysOf(watch, object, services)) queue.add(key, 'urgent', cause);
      });
  });

  return (object) => {
    const { uid, resourceVersion } = object.metadata;
    const wasFirst = [...ahead].some(
      (one) => one.uid === uid && reaches(resourceVersion, one.resourceversion),
    );
    metrics.handoverWakes.inc({ event, by: wasFirst ? 'event' : 'watch' });
    return wasFirst ? causeOf(object) : undefined;
  };
}

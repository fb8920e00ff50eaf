import { type CachedFrontend, type CachedJob, type JobRecords, jobs } from '@tessera/jobs-plan';
import { isOutline } from '@tessera/kube';
import { keyOf, nameOf, sameJson } from '@tessera/objects';
import { type Caches, type Watch, watch } from '@tessera/runtime';
import { frontends } from './declaration';

/**
 * What this process knows of each Frontend's Jobs before its status does. With a TTL of 0 a Job can end and go
 * between two reconciles. Losing this loses only how such a Job ended.
 */
export class Recollections {
  /** By the Frontend's key, then the Job's name. */
  readonly #lastSeen = new Map<string, Map<string, CachedJob>>();
  /** By the Frontend's key. `records` stand in for its status for as long as that is `stored`. */
  readonly #unsaved = new Map<string, { uid?: string; stored?: JobRecords; records?: JobRecords }>();

  #sweepAt = 0;

  /** It wakes nothing. */
  readonly watch: Watch = watch({
    source: jobs,
    keys: (job, caches) => {
      const { namespace, name, ownerReferences = [] } = job.metadata;
      for (const reference of ownerReferences) {
        const owner = caches.of(frontends).get({ namespace, name: reference.name });
        if (owner?.metadata.uid !== reference.uid || isOutline(job)) continue;
        const key = keyOf(owner.metadata);
        this.#lastSeen.set(key, (this.#lastSeen.get(key) ?? new Map<string, CachedJob>()).set(name, job));
      }
      if (this.#lastSeen.size > this.#sweepAt) this.#sweep(caches);
      return [];
    },
  });

  lastSeen({ metadata }: CachedFrontend): CachedJob[] {
    return [...(this.#lastSeen.get(keyOf(metadata))?.values() ?? [])];
  }

  /** The Frontend as if a status write that was held back, or that met a conflict, had been made. */
  withLatestRecords(frontend: CachedFrontend): CachedFrontend {
    const { metadata, status } = frontend;
    const unsaved = this.#unsaved.get(keyOf(metadata));
    if (!unsaved || unsaved.uid !== metadata.uid || !sameJson(unsaved.stored, status?.jobs)) return frontend;
    return { ...frontend, status: { ...status, jobs: unsaved.records } };
  }

  remember({ metadata, status }: CachedFrontend, records: JobRecords | undefined): void {
    if (sameJson(records, status?.jobs)) this.#unsaved.delete(keyOf(metadata));
    else this.#unsaved.set(keyOf(metadata), { uid: metadata.uid, stored: status?.jobs, records });
  }

  forget(key: string): void {
    this.#unsaved.delete(key);
    this.#lastSeen.delete(key);
  }

  /** A Frontend that was about to be this replica's, and never was, is not told to `forget`. */
  #sweep(caches: Caches): void {
    for (const key of this.#lastSeen.keys()) if (!caches.of(frontends).get(nameOf(key))) this.forget(key);
    this.#sweepAt = 2 * this.#lastSeen.size;
  }
}

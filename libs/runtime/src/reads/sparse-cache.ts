import { ApiError, type Cache, type Source, byNamespace, hasCode } from '@tessera/kube';
import {
  type Digest,
  type Kind,
  type LabelSelector,
  type ObjectName,
  type Stored,
  type Unstructured,
  apiVersionOf,
  isBulky,
  keyOf,
  resourceName,
  selects,
} from '@tessera/objects';
import type { CachedView } from '../declaration/declaration';
import type { ClusterAccess, ObjectReader, Selection } from '../declaration/reconciler';
import type { Dependency } from '../queue/follows';
import { scanLive, stubOf } from './scan';

type Live = Stored<Unstructured>;

/** With more of a list's objects to fetch than this, and than a tenth of it, listing is cheaper. */
const FEW = 10;

/** One reconcile, as the cache needs it. */
interface Reader extends Pick<ClusterAccess, 'follow' | 'live'> {
  /** Notes that the key reads the topic, until a reconcile no longer does. */
  dependsOn(topic: string): void;
  wake(): void;
}

/** What is held for a topic, until no key reads it. */
interface Interest {
  keys: number;
  /** The whole objects, by stub. */
  wholes: WeakMap<Live, Live>;
}

/** A list that some key reads. */
interface Scan<T = unknown> {
  /** The topic of its namespace, or of its kind. */
  place: string;
  labels: LabelSelector;
  digest: Digest<T>;
  /** By cached object, if the digest suffices. */
  results: WeakMap<Live, T>;
}

/** One object, a namespace's objects, or all objects of a kind. */
function topicOf(kind: Kind, namespace = '', name = ''): string {
  return `${apiVersionOf(kind)} ${kind.plural} ${namespace}/${name}`;
}

/**
 * Reads objects of any kind from watches. All keys share one watch per kind, so their number does not show in the
 * number of connections. The watches hold stubs. An object is kept whole for as long as some key reads it, unless it
 * is bulky.
 */
export class SparseCache implements Dependency {
  static readonly #ofCluster = new WeakMap<Cache, SparseCache>();
  readonly #interests = new Map<string, Interest>();
  readonly #scans = new Map<string, Scan>();
  readonly #stubs = new WeakSet<Live>();
  /** Kinds that this controller may watch only in certain namespaces. */
  readonly #confined = new Set<string>();

  /** One for all reconcilers, because they share the cluster's watches. */
  static of(cluster: Cache): SparseCache {
    const cache = SparseCache.#ofCluster.get(cluster) ?? new SparseCache();
    SparseCache.#ofCluster.set(cluster, cache);
    return cache;
  }

  readerFor(reader: Reader): ObjectReader {
    return {
      get: (kind, name) => this.#get(reader, kind, name),
      scan: (selection, digest) => this.#scan(reader, selection, digest),
    };
  }

  add(topic: string): void {
    const interest = this.#interests.get(topic) ?? { keys: 0, wholes: new WeakMap() };
    interest.keys++;
    this.#interests.set(topic, interest);
  }

  drop(topic: string): void {
    const interest = this.#interests.get(topic);
    if (interest && --interest.keys > 0) return;
    this.#interests.delete(topic);
    this.#scans.delete(topic);
  }

  async #get(reader: Reader, kind: Kind, name: ObjectName): Promise<Live | undefined> {
    const topic = topicOf(kind, name.namespace, name.name);
    reader.dependsOn(topic);
    const cached = (await this.#follow(reader, kind, name.namespace)).get(name);
    if (!cached) return undefined;
    const whole =
      this.#wholeOf(kind, topic, cached) ?? (await reader.live.get(kind as Kind<Unstructured>, name));
    if (whole) this.#keep(topic, cached, whole);
    return whole;
  }

  async #scan<T>(reader: Reader, selection: Selection, digest: Digest<T>): Promise<T[]> {
    const { namespace, labels = {} } = selection;
    const kind = selection.kind as Kind<Unstructured>;
    const place = topicOf(kind, namespace);
    const topic = JSON.stringify([place, labels, digest.id]);
    const scan = this.#scans.get(topic) ?? { place, labels, digest, results: new WeakMap() };
    this.#scans.set(topic, scan);
    reader.dependsOn(topic);
    const results = scan.results as WeakMap<Live, T>;

    const view = await this.#follow(reader, kind, namespace);
    const cached = (namespace ? view.by(byNamespace, namespace) : view.list()).filter(({ metadata }) =>
      selects(labels, metadata.labels),
    );
    const take = (entry: Live | undefined, whole: Live): T => {
      const result = digest.of(whole);
      if (entry && digest.suffices) results.set(entry, result);
      else if (entry) this.#keep(topic, entry, whole);
      return result;
    };
    const missing = cached.filter((entry) => !results.has(entry) && !this.#wholeOf(kind, topic, entry));
    if (missing.length > Math.max(FEW, cached.length / 10)) {
      const entries = new Map(cached.map((entry) => [keyOf(entry.metadata), entry]));
      return scanLive(reader.live, { ...selection, kind }, (whole) =>
        take(entries.get(keyOf(whole.metadata)), whole),
      );
    }
    const found: T[] = [];
    for (const entry of cached) {
      if (results.has(entry)) found.push(results.get(entry) as T);
      else {
        const whole = this.#wholeOf(kind, topic, entry) ?? (await reader.live.get(kind, entry.metadata));
        if (whole) found.push(take(entry, whole));
      }
    }
    return found;
  }

  /** What is held for the topic, or else for another that covers the object. */
  #wholeOf(kind: Kind, topic: string, cached: Live): Live | undefined {
    if (!this.#stubs.has(cached)) return cached;
    const heldFor = (one: string) => this.#interests.get(one)?.wholes.get(cached);
    return heldFor(topic) ?? this.#topicsOf(kind, cached).map(heldFor).find(Boolean);
  }

  #keep(topic: string, cached: Live, whole: Live): void {
    const wholes = this.#interests.get(topic)?.wholes;
    if (wholes && !wholes.has(cached) && !isBulky(whole)) wholes.set(cached, whole);
  }

  /** Those that some key reads. */
  #topicsOf(kind: Kind, { metadata: { name, namespace, labels } }: Live): string[] {
    const places = [topicOf(kind, namespace), topicOf(kind)];
    const topics = [topicOf(kind, namespace, name)].filter((topic) => this.#interests.has(topic));
    for (const [topic, scan] of this.#scans)
      if (places.includes(scan.place) && selects(scan.labels, labels)) topics.push(topic);
    return topics;
  }

  #stub(object: Live): Live {
    const stub = stubOf(object);
    this.#stubs.add(stub);
    return stub;
  }

  #trim(kind: Kind, object: Live): Live {
    const stub = this.#stub(object);
    let isKept: boolean | undefined;
    for (const topic of this.#topicsOf(kind, object)) {
      const scan = this.#scans.get(topic);
      if (scan?.digest.suffices) scan.results.set(stub, scan.digest.of(object));
      else if ((isKept ??= !isBulky(object))) this.#interests.get(topic)?.wholes.set(stub, object);
    }
    // The informer makes equal sets of fields one in memory, but only those that it is given.
    if (isKept) stub.metadata.managedFields = object.metadata.managedFields;
    return stub;
  }

  async #follow(reader: Reader, kind: Kind, namespace?: string): Promise<CachedView<Unstructured>> {
    const resource = resourceName(kind);
    if ('verbs' in kind && !(kind.verbs as string[]).includes('watch'))
      throw new ApiError(405, { message: `the resource ${resource} does not support watches` });
    // The few Secrets that are read are fetched, so that all the others never leave the API server.
    const metadataOnly = resource === 'secrets';
    const source: Source<Unstructured> = {
      kind: kind as Kind<Unstructured>,
      namespace: this.#confined.has(resource) ? namespace : undefined,
      optional: true,
      metadataOnly,
      trim: (object) => (metadataOnly ? this.#stub(object) : this.#trim(kind, object)),
    };
    try {
      return await reader.follow(source);
    } catch (error) {
      if (!hasCode(error, 403) || !namespace || source.namespace) throw error;
      this.#confined.add(resource);
      // The key holds the refused watch until its next reconcile.
      reader.wake();
      return reader.follow({ ...source, namespace });
    }
  }
}

import { type Source, byNamespace, hasCode } from '@tessera/kube';
import {
  type Kind,
  type LabelSelector,
  type ObjectName,
  type Stored,
  type Unstructured,
  apiVersionOf,
  keyOf,
  resourceName,
  selects,
} from '@tessera/objects';
import { Unwatchable } from '@tessera/policy-plan';
import type { CachedView, ClusterAccess } from '@tessera/runtime';

type Live = Stored<Unstructured>;

/** One object, a namespace's objects, or all objects of a kind. */
function topicOf(kind: Kind, namespace = '', name = ''): string {
  return `${apiVersionOf(kind)} ${kind.plural} ${namespace}/${name}`;
}

/**
 * Reads objects from watches. All policies share one watch per kind, so their number does not show in the number
 * of connections. Only objects that some policy reads are kept whole; of the others, a stub is kept.
 */
export class WatchedObjects {
  readonly #readers = new Map<string, Set<string>>();
  readonly #topics = new Map<string, Set<string>>();
  /** Each stub, with the whole object once somebody has had to fetch it. */
  readonly #stubs = new WeakMap<Live, Live | undefined>();
  /** Kinds that this controller may watch only in certain namespaces. */
  readonly #confined = new Set<string>();

  /** `onConfined` is told that the policy holds a refused watch, which it drops when it is evaluated again. */
  constructor(private readonly onConfined: (policy: string) => void) {}

  async get(policy: string, access: ClusterAccess, kind: Kind, name: ObjectName): Promise<Live | undefined> {
    this.#record(policy, topicOf(kind, name.namespace, name.name));
    const cached = (await this.#follow(policy, access, kind, name.namespace)).get(name);
    if (!cached) return undefined;
    const whole = this.#wholeOf(cached) ?? (await access.live.get(kind as Kind<Unstructured>, name));
    if (this.#stubs.has(cached)) this.#stubs.set(cached, whole);
    return whole;
  }

  async list(
    policy: string,
    access: ClusterAccess,
    kind: Kind,
    namespace?: string,
    labels?: LabelSelector,
  ): Promise<Live[]> {
    this.#record(policy, topicOf(kind, namespace));
    const view = await this.#follow(policy, access, kind, namespace);
    const cached = (namespace ? view.by(byNamespace, namespace) : view.list()).filter(({ metadata }) =>
      selects(labels ?? {}, metadata.labels),
    );
    const whole = cached.flatMap((object) => this.#wholeOf(object) ?? []);
    if (whole.length === cached.length) return whole;

    const { items } = await access.live.list({ kind: kind as Kind<Unstructured>, namespace, labels });
    const fetched = new Map(items.map((item) => [keyOf(item.metadata), item]));
    for (const stub of cached)
      if (this.#stubs.has(stub)) this.#stubs.set(stub, fetched.get(keyOf(stub.metadata)));
    return items;
  }

  /** Starts an evaluation. The result ends it, and forgets what only earlier ones read. */
  begin(policy: string): () => void {
    const before = this.#topics.get(policy) ?? [];
    this.#topics.delete(policy);
    return () => {
      for (const topic of before) {
        const readers = this.#readers.get(topic);
        if (!this.#topics.get(policy)?.has(topic)) readers?.delete(policy);
        if (readers?.size === 0) this.#readers.delete(topic);
      }
    };
  }

  forget(policy: string): void {
    this.begin(policy)();
  }

  #record(policy: string, topic: string): void {
    this.#readers.set(topic, (this.#readers.get(topic) ?? new Set<string>()).add(policy));
    this.#topics.set(policy, (this.#topics.get(policy) ?? new Set<string>()).add(topic));
  }

  #wholeOf(cached: Live): Live | undefined {
    return this.#stubs.has(cached) ? this.#stubs.get(cached) : cached;
  }

  #trim(kind: Kind, object: Live): Live {
    const { name, namespace, uid, resourceVersion, creationTimestamp, labels } = object.metadata;
    const topics = [topicOf(kind, namespace, name), topicOf(kind, namespace), topicOf(kind)];
    if (topics.some((topic) => this.#readers.has(topic))) return object;
    const metadata = { name, namespace, uid, resourceVersion, creationTimestamp, labels };
    const stub = { apiVersion: object.apiVersion, kind: object.kind, metadata };
    this.#stubs.set(stub, undefined);
    return stub;
  }

  async #follow(
    policy: string,
    access: ClusterAccess,
    kind: Kind,
    namespace?: string,
  ): Promise<CachedView<Unstructured>> {
    const resource = resourceName(kind);
    const unwatchable = () => new Unwatchable(`the resource ${resource} does not support watches`);
    if ('verbs' in kind && !(kind.verbs as string[]).includes('watch')) throw unwatchable();
    const source: Source<Unstructured> = {
      kind: kind as Kind<Unstructured>,
      namespace: this.#confined.has(resource) ? namespace : undefined,
      optional: true,
      trim: (object) => this.#trim(kind, object),
    };
    try {
      return await access.follow(source);
    } catch (error) {
      if (hasCode(error, 405)) throw unwatchable();
      if (!hasCode(error, 403) || !namespace || source.namespace) throw error;
      this.#confined.add(resource);
      this.onConfined(policy);
      return access.follow({ ...source, namespace });
    }
  }
}

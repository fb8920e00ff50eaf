import {
  CustomResourceDefinitions,
  type Kind,
  type KubeObject,
  type Stored,
  resourceName,
} from '@tessera/objects';
import type { Client } from '../client/client';
import { Discovery } from '../client/discovery';
import { Informer, type InformerOptions } from './informer';
import type { Part } from './part';
import { type Source, sourceId } from './source';
import { reaches } from './versions';

/** Which CRDs exist, and nothing more about them. */
export const DEFINITIONS: Source = {
  kind: CustomResourceDefinitions,
  metadataOnly: true,
  trim: ({ metadata: { annotations, managedFields, ...metadata }, ...rest }) => ({ ...rest, metadata }),
};

export interface CacheOptions extends InformerOptions {
  /** For an account that may not watch every CRD: the name of the one that it may, or false for none. */
  definitions?: string | false;
}

/** One informer per distinct source, shared by all who use it, and discovery. Both follow CRDs coming and going. */
export class Cache {
  readonly discovery: Discovery;
  readonly definitions: Informer;
  /** By `sourceId`; for a part of a source, by the source itself. */
  readonly #entries = new Map<string | Source, { informer: Informer; users: number }>();
  readonly #byKind = new Map<string, Set<Informer>>();
  readonly #deletedDefinitions = new Set<string>();

  constructor(
    readonly client: Client,
    private readonly options: CacheOptions = {},
  ) {
    this.discovery = new Discovery(client);
    const { definitions: name } = options;
    this.definitions =
      name === false
        ? new Informer(client, DEFINITIONS)
        : this.acquire(name === undefined ? DEFINITIONS : { ...DEFINITIONS, name });
    this.definitions.onChange((before, after) => {
      const name = (after ?? before)?.metadata.name ?? '';
      const group = name.slice(name.indexOf('.') + 1);
      // The first list announces no change, but it may be newer than what discovery has read.
      if (this.definitions.hasSeen('1') || this.discovery.hasRead(group)) this.discovery.invalidate(group);
      if (after) this.#deletedDefinitions.delete(name);
      else this.#deletedDefinitions.add(name);
      for (const informer of this.#byKind.get(name) ?? []) {
        if (after) informer.expectServed();
        else informer.relist();
      }
    });
  }

  /**
   * Starts the source's informer unless it runs already. Sources that differ only in `trim` share the first one's.
   * One that keeps only a `part` is shared by those who pass this very source object later, and by nobody else.
   */
  acquire<T extends KubeObject>(source: Source<T>, part?: Part<T>): Informer<T> {
    const id = part ? source : this.#idOf(source);
    let entry = this.#entries.get(id);
    if (!entry) {
      const kind = resourceName(source.kind);
      const options = { ...this.options, mayHaveGone: () => this.#deletedDefinitions.has(kind) };
      entry = { informer: new Informer<KubeObject>(this.client, source, options, part).start(), users: 0 };
      if (source.kind !== DEFINITIONS.kind && this.definitions.get({ name: kind }))
        entry.informer.expectServed();
      this.#entries.set(id, entry);
      this.#byKind.set(kind, (this.#byKind.get(kind) ?? new Set()).add(entry.informer));
    }
    entry.users++;
    return entry.informer as unknown as Informer<T>;
  }

  /** Undoes one `acquire`. The last user stops the watch. */
  release(source: Source): void {
    const id = this.#idOf(source);
    const entry = this.#entries.get(id);
    if (!entry || --entry.users > 0) return;
    entry.informer.stop();
    this.#entries.delete(id);
    this.#byKind.get(resourceName(source.kind))?.delete(entry.informer);
  }

  informers(): Informer[] {
    return [...this.#entries.values()].map(({ informer }) => informer);
  }

  /** Waits until every informer that selects this object has seen this version of it. False at the timeout. */
  shows(kind: Kind, object: Stored, timeoutMs: number): Promise<boolean> {
    const { resourceVersion } = object.metadata;
    return this.#all(kind, object, timeoutMs, (informer) => informer.hasSeen(resourceVersion));
  }

  /** Waits until no informer still has this version of the object, or an earlier one. False at the timeout. */
  movesPast(kind: Kind, object: Stored, timeoutMs: number): Promise<boolean> {
    return this.#all(kind, object, timeoutMs, (informer) => {
      const cached = informer.get(object.metadata);
      return !cached || !reaches(object.metadata.resourceVersion, cached.metadata.resourceVersion);
    });
  }

  stop(): void {
    for (const informer of this.informers()) informer.stop();
    this.#entries.clear();
    this.#byKind.clear();
  }

  #idOf(source: Source): string | Source {
    return this.#entries.has(source) ? source : sourceId(source);
  }

  async #all(
    kind: Kind,
    object: Stored,
    timeoutMs: number,
    condition: (informer: Informer) => boolean,
  ): Promise<boolean> {
    const waits = [...(this.#byKind.get(resourceName(kind)) ?? [])]
      .filter((informer) => informer.covers(object))
      .map((informer) => informer.until(() => !informer.served || condition(informer), timeoutMs));
    return (await Promise.all(waits)).every(Boolean);
  }
}

import { type KubeObject, type ObjectName, type Stored, byNamespace, keyOf } from '@tessera/objects';
import type { Informer } from './informer';
import { type Part, isOutline } from './part';

const AT_ONCE = 8;
/** A namespace is listed if this much of it is to be fetched anyway, and it is not large. */
const WORTH_A_LIST = { share: 0.25, least: 4, most: 500 };
/** How long the watch may take to bring a change that a fetch has already seen. */
const CATCH_UP_MS = 5000;

/** Fetches the objects of which an informer has only outlines. It needs no right but `list`. */
export class Completion<T extends KubeObject> {
  /** By the key of an object, or of a namespace with no name. */
  readonly #underWay = new Map<string, Promise<void>>();

  constructor(
    private readonly informer: Informer<T>,
    private readonly part: Part<T>,
  ) {}

  /** An object that changes meanwhile may be an outline again, so look before relying on the result. */
  async complete(names: readonly ObjectName[]): Promise<void> {
    const asked = new Set(names.map(keyOf));
    const isWanted = (object: Stored<T>): boolean =>
      isOutline(object) && (asked.has(keyOf(object.metadata)) || this.part.needsWhole(object));
    const waiting = names.values();
    const work = async (): Promise<void> => {
      for (const name of waiting) {
        await this.#underWay.get(keyOf({ ...name, name: '' }));
        const cached = this.informer.get(name);
        if (cached && isOutline(cached)) await this.#fetchOnce(this.#scopeOf(name, isWanted), isWanted);
      }
    };
    await Promise.all(Array.from({ length: Math.min(AT_ONCE, names.length) }, work));
  }

  #scopeOf({ namespace, name }: ObjectName, isWanted: (object: Stored<T>) => boolean): ObjectName {
    const neighbours = this.informer.by(byNamespace, namespace ?? '');
    const { share, least, most } = WORTH_A_LIST;
    const isWorth =
      neighbours.length <= most &&
      neighbours.filter(isWanted).length >= Math.max(least, neighbours.length * share);
    return { namespace, name: isWorth ? '' : name };
  }

  #fetchOnce(scope: ObjectName, isWanted: (object: Stored<T>) => boolean): Promise<void> {
    const key = keyOf(scope);
    const fetch =
      this.#underWay.get(key) ?? this.#fetch(scope, isWanted).finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, fetch);
    return fetch;
  }

  async #fetch({ namespace, name }: ObjectName, isWanted: (object: Stored<T>) => boolean): Promise<void> {
    const { informer } = this;
    const items = await informer.fetch({ namespace, name: name || undefined });
    const fill = async (item: Stored<T>): Promise<void> => {
      const outline = informer.get(item.metadata);
      if (!outline || !isWanted(outline)) return;
      await informer.until(() => informer.hasSeen(item.metadata.resourceVersion), CATCH_UP_MS);
      informer.fillIn(item);
    };
    await Promise.all(items.map(fill));
  }
}

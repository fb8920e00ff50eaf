import {
  type Index,
  type KubeObject,
  type ObjectName,
  Store,
  type Stored,
  type View,
  keyOf,
} from '@tessera/objects';
import { type Part, isOutline, outlineIn } from './part';
import { shareFieldSets } from './shared-fields';
import type { Source } from './source';

/** No `before`: added. No `after`: deleted. An object that was deleted and made again arrives as both, in turn. */
export type ChangeListener<T extends KubeObject> = (
  before: Stored<T> | undefined,
  after: Stored<T> | undefined,
) => void;

/** The objects of a source as they are kept, whole or in outline, and who is told of their changes. */
export class Copy<T extends KubeObject> implements View<T> {
  readonly #store: Store<T>;
  readonly #listeners = new Set<ChangeListener<T>>();

  constructor(
    readonly source: Source<T>,
    protected readonly part: Part<T> | undefined,
    /** Told of trims, listeners and indexes that throw. */
    private readonly onError: (error: unknown) => void,
  ) {
    this.#store = new Store<T>(onError);
  }

  get(name: ObjectName): Stored<T> | undefined {
    return this.#store.get(name);
  }

  list(): Stored<T>[] {
    return this.#store.list();
  }

  by(index: Index<T>, value: string): Stored<T>[] {
    return this.#store.by(index, value);
  }

  /** Returns the function that removes the listener. */
  onChange(listener: ChangeListener<T>): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Puts a whole object in the place of its outline, if that is of the same version, until it next changes. */
  fillIn(whole: Stored<T>): void {
    const cached = this.get(whole.metadata);
    if (cached && isOutline(cached) && cached.metadata.resourceVersion === whole.metadata.resourceVersion)
      this.#store.set(whole);
  }

  /** The form in which a whole object is kept. */
  protected compact(object: Stored<T>): Stored<T> {
    return this.contain(() => shareFieldSets(this.source.trim?.(object) ?? object)) ?? object;
  }

  /** Undefined if the object is needed whole. */
  protected outline(object: Stored<T>): Stored<T> | undefined {
    const { part } = this;
    return part && this.contain(() => outlineIn(part, object));
  }

  protected replace(objects: readonly Stored<T>[]): void {
    const present = new Set(objects.map(({ metadata }) => keyOf(metadata)));
    for (const { metadata } of this.list()) if (!present.has(keyOf(metadata))) this.remove(metadata);
    for (const object of objects) this.put(object);
  }

  protected put(object: Stored<T>): void {
    let before = this.get(object.metadata);
    if (before && before.metadata.uid !== object.metadata.uid) before = this.remove(object.metadata);
    if (before?.metadata.resourceVersion === object.metadata.resourceVersion) return this.fillIn(object);
    this.#store.set(object);
    this.#tell(before, object);
  }

  protected remove(name: ObjectName): undefined {
    const before = this.get(name);
    if (!before) return;
    this.#store.delete(name);
    this.#tell(before, undefined);
  }

  /** Takes in objects that have joined the part. They are no news, so nobody is told. */
  protected widen(objects: readonly Stored<T>[]): void {
    for (const object of objects) this.#store.set(object);
  }

  /** Drops or outlines what has left the part, and tells nobody either. */
  protected narrow(isLeftOut: (object: Stored<T>) => boolean): void {
    for (const object of this.list()) {
      const kept = isLeftOut(object) ? undefined : (this.outline(object) ?? object);
      if (!kept) this.#store.delete(object.metadata);
      else if (kept !== object) this.#store.set(kept);
    }
  }

  /** A change comes only once, so code that throws on it must neither end the stream nor keep it from others. */
  protected contain<R>(work: () => R): R | undefined {
    try {
      return work();
    } catch (error) {
      this.onError(error);
      return undefined;
    }
  }

  #tell(before: Stored<T> | undefined, after: Stored<T> | undefined): void {
    for (const listener of this.#listeners) this.contain(() => listener(before, after));
  }
}

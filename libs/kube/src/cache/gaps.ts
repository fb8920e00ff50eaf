import type { KubeObject, Source, Stored } from '@tessera/objects';
import { type Part, narrowed } from './part';
import { reaches } from './versions';

/**
 * Which values of a part's label a copy lacks. A value that is wanted again is listed on its own, and the watch then
 * goes on from where it was, so it may repeat changes that this list already had.
 */
export class Gaps {
  #lacking = new Set<string>();
  /** By value: the version at which it was listed, until the watch has come that far. */
  readonly #ahead = new Map<string, string>();

  constructor(private readonly leftOut: Part<KubeObject>['leftOut']) {}

  lacks(value: string | undefined): boolean {
    return value !== undefined && this.#lacking.has(value);
  }

  excludes(object: KubeObject): boolean {
    return this.lacks(this.#valueOf(object));
  }

  /** The values that are wanted, and lacking. */
  toFill(): string[] {
    const unwanted = this.leftOut?.values();
    return [...this.#lacking].filter((value) => !unwanted?.has(value));
  }

  /** Takes in the values that are no longer wanted. Returns whether any is new. */
  open(): boolean {
    const { size } = this.#lacking;
    for (const value of this.leftOut?.values() ?? []) this.#lacking.add(value);
    return this.#lacking.size > size;
  }

  /** What a whole list is to leave out. */
  unwanted(): string[] {
    return [...(this.leftOut?.values() ?? [])];
  }

  listedWithout(values: readonly string[]): void {
    this.#lacking = new Set(values);
    this.#ahead.clear();
    this.open();
  }

  filled(values: readonly string[], version: string): void {
    for (const value of values) {
      this.#lacking.delete(value);
      this.#ahead.set(value, version);
    }
  }

  /** Whether a list has already brought this change, or a later one. */
  isOldNews(changed: Stored, cached: Stored | undefined): boolean {
    if (this.#ahead.size === 0) return false;
    const version = changed.metadata.resourceVersion;
    const known = cached?.metadata.resourceVersion ?? this.#ahead.get(this.#valueOf(changed) ?? '');
    for (const [value, listed] of this.#ahead) if (!reaches(listed, version)) this.#ahead.delete(value);
    return known !== undefined && reaches(known, version);
  }

  without<T extends KubeObject>(source: Source<T>, values = [...this.#lacking]): Source<T> {
    return this.leftOut && values.length > 0 ? narrowed(source, this.leftOut.label, 'NotIn', values) : source;
  }

  only<T extends KubeObject>(source: Source<T>, values: readonly string[]): Source<T> {
    return narrowed(source, this.leftOut?.label ?? '', 'In', values);
  }

  #valueOf({ metadata }: KubeObject): string | undefined {
    return this.leftOut && metadata.labels?.[this.leftOut.label];
  }
}

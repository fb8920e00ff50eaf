// How a cache holds only a part of its source.
import type { KubeObject, Source, Stored } from '@tessera/objects';

/** The part of a source that one process needs. After a change of it, call the informer's `repart`. */
export interface Part<T extends KubeObject> {
  /** Nothing is listed before this resolves. */
  known: Promise<void>;
  /** Objects with one of the `values` of this label are not even sent. Those without the label always are. */
  leftOut?: { label: string; values(): ReadonlySet<string> };
  needsWhole(object: Stored<T>): boolean;
  /** What stands in for any other object. An index finds it only by what it keeps. */
  outline(object: Stored<T>): Stored<T>;
}

const OUTLINE = Symbol('outline');

export function isOutline(object: KubeObject): boolean {
  return OUTLINE in object;
}

/** Undefined if the object is needed whole. */
export function outlineIn<T extends KubeObject>(part: Part<T>, object: Stored<T>): Stored<T> | undefined {
  if (isOutline(object)) return object;
  return part.needsWhole(object) ? undefined : Object.assign(part.outline(object), { [OUTLINE]: true });
}

/** The source's objects whose label has, or does not have, one of these values. */
export function narrowed<T extends KubeObject>(
  source: Source<T>,
  key: string,
  operator: 'In' | 'NotIn',
  values: readonly string[],
): Source<T> {
  const { matchExpressions = [], ...rest } = source.labels ?? {};
  const requirement = { key, operator, values: [...values] };
  return { ...source, labels: { ...rest, matchExpressions: [...matchExpressions, requirement] } };
}

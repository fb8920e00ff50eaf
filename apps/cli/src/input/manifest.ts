import { isRecord } from '@tessera/objects';
import { InputError, type Path, type Position } from '../problem';

/** A value from a file, which may be one item of a List or a Template. */
export interface Manifest<T = Record<string, unknown>> {
  value: T;
  /** Of a field, or of its nearest parent if it is absent. */
  at(field?: Path): Position;
}

export function partOf<T>(whole: Manifest<unknown>, path: Path, value: T): Manifest<T> {
  return { value, at: (field = []) => whole.at([...path, ...field]) };
}

/** The entries of a list field, which may be absent. */
export function listIn(whole: Manifest, key: string): Manifest<unknown>[] {
  const list = whole.value[key] ?? [];
  if (Array.isArray(list)) return list.map((item: unknown, index) => partOf(whole, [key, index], item));
  throw new InputError({
    reason: 'InvalidField',
    ...whole.at([key]),
    field: [key],
    cause: 'expected a list',
  });
}

export type Typed = Record<string, unknown> & { apiVersion: string; kind: string };

export function typed(manifest: Manifest<unknown>): Manifest<Typed> {
  const { value } = manifest;
  const missing = ['apiVersion', 'kind'].filter((key) => !isRecord(value) || typeof value[key] !== 'string');
  if (missing.length === 0) return withPlainType(manifest as Manifest<Typed>);
  throw new InputError({
    reason: 'NotAnObject',
    ...manifest.at(),
    cause: `this is no Kubernetes object: it has no ${missing.join(' and no ')}`,
    fix: 'Add what is missing, or leave the file out.',
  });
}

/** Such a type cannot exist, so it must not be passed over as somebody else's. */
function withPlainType(manifest: Manifest<Typed>): Manifest<Typed> {
  const key = (['apiVersion', 'kind'] as const).find((name) => !/^[\w./-]+$/.test(manifest.value[name]));
  if (!key) return manifest;
  const cause = 'is empty, or has a character that no Kubernetes type has';
  throw new InputError({
    reason: 'UnknownKind',
    ...manifest.at([key]),
    field: [key],
    cause,
    fix: 'Type it again.',
  });
}

import { APPS } from '@tessera/generate';
import type { Kind } from '@tessera/objects';

/** One controller's part of the status of one kind. */
export interface Tile {
  conditions: string[];
  fields: string[];
}

const declared = APPS.flatMap(({ name, declarations }) =>
  declarations.map((declaration) => ({ app: name, ...declaration })),
);

/** The custom kinds that a controller reconciles. */
export const RECONCILED: Kind[] = [
  ...new Map(declared.map(({ for: { kind } }) => [kind.kind, kind])).values(),
].filter(({ group }) => group !== '');

export function isReconciled(kind: string): boolean {
  return RECONCILED.some((reconciled) => reconciled.kind === kind);
}

export function tileOf(app: string, kind: string): Tile {
  const own = declared.filter((one) => one.app === app && one.for.kind.kind === kind);
  return {
    conditions: own.flatMap(({ conditions }) => conditions),
    fields: own.flatMap(({ statusFields = [] }) => statusFields),
  };
}

import { fstatSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type Kind,
  Namespaces,
  type Unstructured,
  apiVersionOf,
  describe,
  isRecord,
  keyOf,
  selects,
  stringMapSchema,
  typeOf,
} from '@tessera/objects';
import type { Cluster, Reader } from '@tessera/policy-plan';
import { z } from 'zod';
import { type FileDocument, STDIN, check, readDocuments } from './yaml-file';

export interface Input {
  object: Unstructured;
  where: string;
}

const objectSchema = z.object({
  apiVersion: z.string().min(1),
  kind: z.string().min(1),
  metadata: z.object({
    name: z.string().min(1),
    namespace: z.string().nullish(),
    labels: stringMapSchema.nullish(),
    annotations: stringMapSchema.nullish(),
  }),
});
const SET_BY_SERVER = ['uid', 'resourceVersion', 'creationTimestamp', 'selfLink'];

async function filesAt(path: string): Promise<string[]> {
  if (path === STDIN || !(await stat(path)).isDirectory()) return [path];
  const entries = await readdir(path, { withFileTypes: true });
  const files = entries.filter((entry) => !entry.isDirectory() && !entry.name.startsWith('.'));
  return files.map(({ name }) => join(path, name)).sort();
}

/** A list, as `kubectl get -o yaml` prints it, gives its items. */
function inputsOf(document: FileDocument, value = document.value, path: PropertyKey[] = []): Input[] {
  if (isRecord(value) && String(value.kind).endsWith('List') && Array.isArray(value.items)) {
    return value.items.flatMap((item, at) => inputsOf(document, item, [...path, 'items', at]));
  }
  check(objectSchema, value, document, path);
  const kept = Object.entries(value.metadata).filter(
    ([key, item]) => item !== null && !SET_BY_SERVER.includes(key),
  );
  const object = { ...value, metadata: { ...Object.fromEntries(kept), name: value.metadata.name } };
  return [{ object, where: document.where(path) }];
}

export async function readInputs(paths: string[]): Promise<Input[]> {
  const piped = fstatSync(process.stdin.fd).isCharacterDevice() ? [] : [STDIN];
  const files = new Set([...piped, ...(await Promise.all(paths.map(filesAt))).flat()]);
  const inputs: Input[][] = [];
  for (const file of files)
    inputs.push((await readDocuments(file)).flatMap((document) => inputsOf(document)));
  return inputs.flat();
}

/** Holds the Namespace `default` and the inputs. `ignore` is told of each input that repeats an earlier object. */
export function offlineCluster(kinds: Kind[], inputs: Input[], ignore: (warning: string) => void): Cluster {
  const find = (apiVersion: string, name: string) =>
    kinds.find((kind) => kind.kind === name && apiVersionOf(kind) === apiVersion);
  const stores = new Map<string, Map<string, Unstructured>>();
  const storeOf = (kind: Kind): Map<string, Unstructured> => {
    const id = `${apiVersionOf(kind)} ${kind.kind}`;
    if (!stores.has(id)) stores.set(id, new Map());
    return stores.get(id) as Map<string, Unstructured>;
  };
  storeOf(Namespaces).set('default', { ...typeOf(Namespaces), metadata: { name: 'default' } });

  for (const { object, where } of inputs) {
    const kind = find(object.apiVersion, object.kind);
    if (!kind) {
      const what = `kind ${object.kind} in API version ${object.apiVersion}`;
      throw new Error(`${where}: ${what} is not known; a custom resource needs an entry in --mappings-file`);
    }
    const namespace = kind.namespaced ? object.metadata.namespace || 'default' : undefined;
    const placed = { ...object, metadata: { ...object.metadata, namespace } };
    const key = keyOf(placed.metadata);
    if (storeOf(kind).has(key))
      ignore(`${where}: ${describe(placed)} exists already, so this one is ignored`);
    else storeOf(kind).set(key, placed);
  }

  const reader: Reader = {
    find: (apiVersion, kind) => Promise.resolve(find(apiVersion, kind)),
    get: (kind, name) => Promise.resolve(storeOf(kind).get(keyOf(name))),
    list: (kind, namespace, labels = {}) =>
      Promise.resolve(
        [...storeOf(kind).values()].filter(
          ({ metadata }) =>
            (!namespace || metadata.namespace === namespace) && selects(labels, metadata.labels),
        ),
      ),
    namespaces: () => Promise.resolve([...storeOf(Namespaces).values()]),
  };
  return { ...reader, direct: reader, dryRunUpdate: (_kind, object) => Promise.resolve(object) };
}

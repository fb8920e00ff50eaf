import { readFile } from 'node:fs/promises';
import { type Cache, messageOf } from '@tessera/kube';
import { type Config, type WatchedKind, parseConfig } from '@tessera/namespaces-plan';
import { type Kind, type Unstructured, apiVersionOf } from '@tessera/objects';
import { describeRight, missingRights, rightsOn } from '@tessera/runtime';

export const PROPAGATION_VERBS = ['get', 'list', 'watch', 'create', 'patch', 'delete'];

/** Reads the config file and finds its watched kinds. Throws the file, the key and the cause of what is wrong. */
export async function loadConfig(
  file: string,
  cluster: Cache,
  role: string,
): Promise<{ config: Config; kinds: Kind<Unstructured>[] }> {
  try {
    const config = parseConfig(await readFile(file, 'utf8'));
    const kinds = await Promise.all(config.watches.map((watched) => usableKind(watched, cluster, role)));
    return { config, kinds };
  } catch (cause) {
    throw new Error(`${file}: ${messageOf(cause)}`, { cause });
  }
}

async function usableKind(watched: WatchedKind, cluster: Cache, role: string): Promise<Kind<Unstructured>> {
  const apiVersion = apiVersionOf(watched);
  const unusable = (cause: string): Error => new Error(`watches: ${watched.kind} of ${apiVersion} ${cause}`);
  const kind = await cluster.discovery.find(apiVersion, watched.kind);
  if (!kind) throw unusable('is not served by the cluster');
  if (!kind.namespaced) throw unusable('is cluster-scoped, so it cannot be copied between namespaces');
  const unsupported = PROPAGATION_VERBS.filter((verb) => !kind.verbs.includes(verb));
  if (unsupported.length > 0) throw unusable(`does not support ${unsupported.join(', ')}`);
  const missing = await missingRights(cluster.client, role, rightsOn(kind, PROPAGATION_VERBS));
  if (missing.length > 0)
    throw unusable(
      `needs rights that the ClusterRole ${role} lacks: ${missing.map(describeRight).join(', ')}`,
    );
  return kind;
}

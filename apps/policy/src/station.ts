import type { Cache, Informer } from '@tessera/kube';
import { Deployments, type Namespace, Namespaces, type Stored, keyOf, nameOf } from '@tessera/objects';
import {
  type Brake,
  ConfigurationPolicies,
  DEFAULT_SETTINGS,
  type Memory,
  type Policy,
  type Settings,
  selectsNamespace,
} from '@tessera/policy-plan';
import type { Host } from '@tessera/runtime';
import { Census } from './census';
import { type Sources, declarationFor } from './declaration';
import { type PolicyFlags, policyNamespaces } from './flags';
import { PolicyMetrics } from './metrics';
import { WatchedObjects } from './watched-objects';

/** What all reconciles of one process share. */
export interface Station {
  host: Host;
  sources: Sources;
  /** The cluster that holds the objects. Unless a flag says otherwise, it is the one that holds the policies. */
  target: Cache;
  namespaces: Informer<Namespace>;
  objects: WatchedObjects;
  census: Census;
  /** For each policy of this replica's share. */
  memories: Map<string, Memory>;
  metrics: PolicyMetrics;
  settings: Settings;
  brake: Brake;
  instance: string;
}

export function sourcesFor(
  namespaces: (string | undefined)[],
  deployment: { name?: string; namespace?: string },
): Sources {
  return {
    policies: namespaces.map((namespace) => ({ kind: ConfigurationPolicies, namespace })),
    deployment: { kind: Deployments, ...deployment, metadataOnly: true },
  };
}

/** Every policy in the watched namespaces, whichever replica evaluates it. */
export function allPolicies({ host, sources }: Station): Stored<Policy>[] {
  return sources.policies.flatMap((source) => host.caches.of(source).list());
}

function ownedPolicies({ host, sources, memories }: Station): Stored<Policy>[] {
  return [...memories.keys()].flatMap((key) =>
    sources.policies.flatMap((source) => host.caches.of(source).get(nameOf(key)) ?? []),
  );
}

function evaluateAgain({ host, sources, memories }: Station, key: string): void {
  const memory = memories.get(key);
  const source = sources.policies.find(({ namespace }) => !namespace || namespace === nameOf(key).namespace);
  if (!memory || !source) return;
  memory.again = true;
  host.wake(declarationFor(source, sources), key);
}

/** A policy is evaluated when its selected namespaces change, whatever its interval. */
function followSelections(station: Station): void {
  const { namespaces, settings } = station;
  namespaces.onChange((before, after) => {
    if (!namespaces.hasSeen('1')) return;
    for (const policy of ownedPolicies(station)) {
      const [was, is] = [before, after].map(
        (namespace) => selectsNamespace(policy, namespace, settings) ?? false,
      );
      if (was !== is) evaluateAgain(station, keyOf(policy.metadata));
    }
  });
}

export async function openStation(flags: PolicyFlags, host: Host): Promise<Station> {
  const target = flags.targetKubeconfigPath ? await host.connect(flags.targetKubeconfigPath) : host.cluster;
  const deployment = {
    name: flags.deploymentName,
    namespace: flags.deploymentNamespace ?? flags.leaseNamespace,
  };
  const sources = sourcesFor(policyNamespaces(flags), deployment);
  const station: Station = {
    host,
    sources,
    census: new Census(host.cluster, sources.policies),
    target,
    // Not a declared source: those must be complete before anything runs, and uninstalling needs no target.
    namespaces: target.acquire<Namespace>({
      kind: Namespaces,
      metadataOnly: true,
      trim: ({ metadata: { annotations, managedFields, ...metadata }, ...rest }) => ({ ...rest, metadata }),
    }),
    objects: new WatchedObjects((key) => evaluateAgain(station, key)),
    memories: new Map(),
    metrics: new PolicyMetrics(host.registry, () => ownedPolicies(station)),
    settings: {
      ...DEFAULT_SETTINGS,
      keepTerminatingNamespaces: flags.defaultTerminatingNamespaceInclusion === 'IfMatch',
      deniedFunctions: flags.templateFunctionDenylist,
    },
    brake: { dryRun: flags.prune === 'dry-run', maxObjects: flags.maxPrune },
    instance: flags.replicaId,
  };
  followSelections(station);
  return station;
}

import { Namespaces } from '@tessera/objects';
import { identityOf } from '../cluster/access';
import { enforces } from '../api/policy';
import { Secrets } from '../render/secrets';
import type { Policy, PolicyStatus, RelatedObject } from '../api/schema';
import { byIdentity, sorted } from '../status/related';
import { type StatusStep, cleanupStep } from '../status/steps';
import { literalTemplatesOf, templatesOf } from '../targets/templates';
import { specNames } from './claims';
import { findCreated } from './orphans';
import { type PruneInput, prune } from './prune';

export interface Pruned {
  /** The status to store. Unset for a deleted policy that has nothing left to wait for. */
  step?: StatusStep;
  blocked: PolicyStatus['pruning'];
  /** Why reads or deletes failed. */
  causes: string[];
}

const CLEANUP_REASONS = {
  Stuck: 'Error cleaning up child objects',
  Held: 'Prune held',
  Waiting: 'Prune waiting',
};

/** The entries that the last evaluation dropped, if it was a clean one and of the present spec. */
export function droppedBy({ metadata, status }: Policy): RelatedObject[] {
  if (status?.evaluationFailed || status?.lastEvaluatedGeneration !== metadata.generation) return [];
  return status?.relatedObjects?.filter(({ tracking }) => tracking === 'Dropped') ?? [];
}

export async function pruneDropped(input: PruneInput): Promise<Pruned> {
  const { status = {} } = input.policy;
  const { gone, released, blocked, causes } = await prune(input, droppedBy(input.policy));
  const settled = new Set([...gone, ...released]);
  const relatedObjects = status.relatedObjects?.filter((entry) => !settled.has(entry));
  return { step: { status: { ...status, relatedObjects, pruning: blocked } }, blocked, causes };
}

/** Marked objects that the status lacks: all, if it is empty, and otherwise those created just before a crash. */
async function unrecorded(
  input: PruneInput,
  recorded: ReadonlyMap<string, RelatedObject>,
): Promise<{ entries: RelatedObject[]; causes: string[] }> {
  const { policy, cluster, settings } = input;
  let templates = literalTemplatesOf(policy);
  if (templates.length === 0 && recorded.size === 0) {
    templates = (await templatesOf(input, new Secrets()).catch(() => undefined))?.templates ?? [];
  }
  const entries: RelatedObject[] = [];
  const search = await findCreated(policy, cluster, templates);
  for (const entry of search.entries) {
    const known = recorded.get(identityOf(entry.object));
    if (known?.tracking === 'Observed' || known?.properties?.uid === entry.properties?.uid) continue;
    const name = entry.object.metadata.namespace;
    const isTarget = async () =>
      specNames(
        policy,
        { live: { ...entry.object }, namespace: name ? await cluster.get(Namespaces, { name }) : undefined },
        settings,
      );
    if (recorded.size === 0 || known || search.recent.includes(entry) || (await isTarget()))
      entries.push(entry);
  }
  return { entries, causes: search.causes };
}

export async function pruneAll(input: PruneInput): Promise<Pruned> {
  const { policy } = input;
  const recorded = byIdentity(policy.status?.relatedObjects);
  const search = await unrecorded(input, recorded);
  const all = sorted(byIdentity([...recorded.values(), ...search.entries]).values());
  // An object that is neither to be deleted nor marked needs no look.
  const concerned = all.filter(
    ({ tracking, properties }) =>
      properties?.createdByPolicy || (properties?.uid && tracking !== 'Observed' && enforces(policy)),
  );
  const result = await prune(input, concerned);
  const causes = [...search.causes, ...result.causes];
  const unsearched = {
    state: 'Stuck',
    message: 'Failed to search for the objects that the policy created',
  } as const;
  const blocked = result.blocked ?? (search.causes.length > 0 ? unsearched : undefined);
  if (!blocked) return { blocked, causes };

  // Recording what was let go keeps the next try from reporting it again.
  const letGo = new Set(result.released);
  const relatedObjects = all.map((entry): RelatedObject =>
    letGo.has(entry)
      ? { ...entry, tracking: 'Observed', properties: { ...entry.properties, createdByPolicy: false } }
      : entry,
  );
  const outcome = { reason: CLEANUP_REASONS[blocked.state], compliant: false, message: blocked.message };
  return { step: await cleanupStep(input, outcome, { relatedObjects, pruning: blocked }), blocked, causes };
}

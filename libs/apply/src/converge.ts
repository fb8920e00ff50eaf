import { hasCode, isRefusal } from '@tessera/kube';
import {
  type Change,
  type Kind,
  type KubeObject,
  type ObjectName,
  type Step,
  type Stored,
  canonicalJson,
  describe,
  isDone,
  isRecord,
  isTerminating,
  keyOf,
  resourceName,
  sha256,
  targetOf,
  typeOf,
} from '@tessera/objects';
import { APPLIED_ANNOTATION, appliedFields, fieldsAt, ownsEveryField } from './field-set';
import { everythingOf, substitutesIn } from './takeover';
import { StaleError, type Writer } from './writer';

/** What is in the cluster, as far as one owner is concerned. */
export interface Inventory {
  /** Everything of the owner's that the caches hold. */
  owned(): { kind: Kind; object: Stored }[];
  serves(kind: Kind): boolean;
  /** The caches select by label, so a miss may be a stranger's object, or ours with a label stripped. */
  cached(kind: Kind, name: ObjectName): Stored | undefined;
  /** Finds the object whoever's it is, and wakes the owner when it changes. */
  lookUp(kind: Kind, name: ObjectName): Promise<Stored | undefined>;
  /** Whether a miss is likely to be a taken name, so that looking first saves a refused write. */
  expectsTaken(kind: Kind, name: ObjectName): boolean;
  /** `leaving`: it belongs to a deleted owner of the same name, and the garbage collector will take it. */
  ownership(kind: Kind, object: Stored): 'ours' | 'leaving' | 'foreign';
  /** Asked once, and only if something is to be deleted. */
  mayPrune(): Promise<boolean>;
}

export interface Convergence {
  writer: Writer;
  inventory: Inventory;
  /** The field manager of the program that made these objects before. */
  formerManager?: string;
  /** The writes that the server has found invalid. Those of `before` are not sent again; `now` is filled in. */
  invalid?: { before?: ReadonlyMap<string, Change>; now: Map<string, Change> };
}

type Wanted = Exclude<Step, { action: 'keep' }>;
type Target = Pick<Change, 'kind' | 'name'>;
const STEPS_AT_ONCE = 8;

/**
 * Brings the cluster to a plan: one change per step, in order, then one per object pruned. Sends nothing for what
 * is already so, also after a restart. A refused or taken object is a `failed` change and holds back no other.
 * Throws, before pruning, if the server could not be reached or the caches were stale.
 */
export async function converge(steps: readonly Step[], run: Convergence): Promise<Change[]> {
  const changes: Promise<Change>[] = [];
  for (const [index, step] of steps.entries()) {
    const [previous, turn] = [changes[index - 1], changes[index - STEPS_AT_ONCE]];
    const take = async (): Promise<Change> => {
      await turn;
      const target = { kind: step.kind, name: nameOnly(targetOf(step)) };
      if (step.action === 'keep' || (step.needsPrevious && previous && !isDone(await previous))) {
        return { ...target, result: 'kept' };
      }
      return ensureUnlessInvalid(step, target, run);
    };
    changes.push(take());
  }
  // No request may outlive the reconcile, so wait for all before the first error is thrown.
  await Promise.allSettled(changes);
  const done = await Promise.all(changes);
  return [...done, ...(await prune(steps, done, run))];
}

/** The body as it is applied: with its own hash. */
export function withAppliedHash(body: KubeObject): KubeObject {
  const annotations = {
    ...body.metadata.annotations,
    [APPLIED_ANNOTATION]: sha256(canonicalJson(body)).slice(0, 32),
  };
  return { ...body, metadata: { ...body.metadata, annotations } };
}

function hashOf({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[APPLIED_ANNOTATION];
}

/** Whether `manager` last applied this very body, and nobody has changed a field of it since. */
export function isApplied(live: KubeObject, hashedBody: KubeObject, manager: string): boolean {
  return hashOf(live) === hashOf(hashedBody) && ownsEveryField(appliedFields(live, manager), hashedBody);
}

async function ensureUnlessInvalid(step: Wanted, target: Target, run: Convergence): Promise<Change> {
  const { before, now } = run.invalid ?? {};
  const version = run.inventory.cached(step.kind, target.name)?.metadata.resourceVersion;
  const writeId = (): string => sha256(canonicalJson([step.body, version ?? null]));
  const known = before?.get(writeId());
  if (known) {
    now?.set(writeId(), known);
    return known;
  }
  return ensure(step, run).catch((error: unknown) => {
    const change = refusalOf(target, error);
    if (isInvalid(error)) now?.set(writeId(), change);
    return change;
  });
}

async function ensure(step: Wanted, run: Convergence): Promise<Change> {
  const { writer, inventory } = run;
  const { kind } = step;
  const name = nameOnly(step.body.metadata);
  if (!inventory.serves(kind)) {
    const message = `${describe(step.body)} cannot be made: the CRD ${resourceName(kind)} is not installed`;
    return { kind, name, result: 'failed', reason: 'KindNotServed', message };
  }
  const body = withAppliedHash(step.body);
  const cached = inventory.cached(kind, name);
  let live = cached ?? (inventory.expectsTaken(kind, name) ? await inventory.lookUp(kind, name) : undefined);
  if (!live) {
    const object = await writer.create(kind, body);
    if (object) return { kind, name, result: 'created', object };
    live = await inventory.lookUp(kind, name);
    if (!live) throw new StaleError(`${describe(body)} came and went`);
  }

  const ownership = inventory.ownership(kind, live);
  // Somebody else's object wakes its own owner, not ours, unless it is looked up.
  if (ownership !== 'ours' && cached && !(await inventory.lookUp(kind, name))) {
    throw new StaleError(`${describe(body)} has gone`);
  }
  if (ownership === 'leaving' || isTerminating(live)) return { kind, name, result: 'waiting' };
  if (ownership === 'foreign')
    return { kind, name, result: 'failed', reason: 'NameTaken', message: takenBy(live) };

  if (step.action === 'apply') return { kind, name, ...(await bringTo(body, live, step, run)) };
  if (!cached) {
    // The planner has not seen this object. Put it back in the cache, and let the planner judge it.
    const labels = { ...live.metadata.labels, ...body.metadata.labels };
    await writer.patch(kind, live, [{ op: 'add', path: '/metadata/labels', value: labels }]);
    throw new StaleError(`${describe(body)} was missing from the cache`);
  }
  if (step.action === 'create') return { kind, name, result: 'unchanged', object: live };
  await writer.delete(kind, live);
  return { kind, name, result: 'waiting' };
}

async function bringTo(
  body: KubeObject,
  found: Stored,
  { kind, handOver }: Extract<Step, { action: 'apply' }>,
  { writer, formerManager }: Convergence,
): Promise<{ result: 'configured' | 'unchanged'; object: Stored }> {
  const live = formerManager ? await writer.takeOver(kind, found, everythingOf(formerManager)) : found;
  if (live === found && isApplied(live, body, writer.manager)) return { result: 'unchanged', object: live };
  if (handOver && fieldsAt(appliedFields(live, writer.manager), handOver)) {
    // The server resets a field when its last owner lets go, so a second owner takes the live value first.
    const value = handOver.reduce<unknown>((node, key) => (isRecord(node) ? node[key] : undefined), live);
    const field = handOver.reduceRight((inner, key) => ({ [key]: inner }), value) as object;
    const held = { ...typeOf(kind), metadata: nameOnly(live.metadata), ...field };
    await writer.apply(kind, live, held, { exact: true, managerSuffix: 'handover' });
  }
  const object = await writer.apply(kind, live, body).catch(async (error: unknown) => {
    if (!isInvalid(error) || hashOf(live) !== hashOf(body)) throw error;
    // This body was stored before, so it clashes with a manual edit, which an apply alone cannot remove.
    const claimed = await writer.takeOver(kind, live, substitutesIn(live, body));
    if (claimed === live) throw error;
    return writer.apply(kind, claimed, body);
  });
  return { result: 'configured', object };
}

async function prune(
  steps: readonly Step[],
  done: Change[],
  { writer, inventory }: Convergence,
): Promise<Change[]> {
  const idOf = ({ kind, name }: { kind: Kind; name: ObjectName }): string =>
    `${resourceName(kind)} ${keyOf(name)}`;
  const wanted = new Set(done.map(idOf));
  for (const [index, step] of steps.entries()) {
    const change = done[index];
    if (step.action !== 'keep' && step.succeeds && change && !isDone(change)) wanted.add(idOf(step.succeeds));
  }
  const unwanted = inventory
    .owned()
    .filter(
      ({ kind, object }) => !wanted.has(idOf({ kind, name: object.metadata })) && !isTerminating(object),
    );
  if (unwanted.length === 0 || !(await inventory.mayPrune())) return [];
  const changes: Change[] = [];
  for (const { kind, object } of unwanted) {
    const target = { kind, name: nameOnly(object.metadata) };
    const deletion = writer
      .delete(kind, object)
      .then((deleted): Change => ({ ...target, result: deleted ? 'deleted' : 'gone' }));
    changes.push(await deletion.catch((error: unknown) => refusalOf(target, error)));
  }
  return changes;
}

/** Throws any error that is no refusal. */
function refusalOf(target: Target, error: unknown): Change {
  // 500 is how the server reports a webhook that is down, and a body that it cannot store.
  if (!hasCode(error, 500) && !isRefusal(error)) throw error;
  const object = describe({ kind: target.kind.kind, metadata: target.name });
  return {
    ...target,
    result: 'failed',
    reason: 'WriteRefused',
    message: `${object} was refused: ${error.message}`,
  };
}

/** The server's own validation found fault with a field. Unlike a policy or a quota, it says the same every time. */
function isInvalid(error: unknown): boolean {
  if (!hasCode(error, 422) || error.message.startsWith('admission webhook')) return false;
  const causes = error.status.details?.causes ?? [];
  return causes.length > 0 && causes.every(({ field }) => field);
}

function takenBy(live: KubeObject): string {
  const [owner] = live.metadata.ownerReferences ?? [];
  if (!owner && hashOf(live)) {
    return `${describe(live)} already exists and has lost its owner, so it is left alone; delete it to have it made again`;
  }
  const whose = owner ? `belongs to ${owner.kind} ${owner.name}` : 'was made by somebody else';
  return `${describe(live)} already exists and ${whose}, so it is left alone`;
}

function nameOnly({ namespace, name }: ObjectName): ObjectName {
  return namespace === undefined ? { name } : { namespace, name };
}

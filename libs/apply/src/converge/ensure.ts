// One step of a plan: whose the object is, whether it needs a write, and whether that write is due.
import { hasCode, isRefusal } from '@tessera/kube';
import {
  type Change,
  type FieldSet,
  type KubeObject,
  type Labels,
  type ObjectName,
  type OwnerReference,
  RECORD_ANNOTATION,
  type Step,
  type Stored,
  appliedFields,
  canonicalJson,
  describe,
  everythingOf,
  fieldsAt,
  foldManagedFields,
  holdsAnnotation,
  isLeaf,
  isOwnedBy,
  isTerminating,
  keyOf,
  lostFields,
  othersFields,
  ownedItem,
  ownsEveryField,
  resourceName,
  selects,
  sha256,
  targetOf,
  union,
} from '@tessera/objects';
import { type ApplyStep, bringTo } from './bring-to';
import { type Conflict, conflictOver } from '../contest';
import type { ConvergeMemory, Convergence, Remembered } from './convergence';
import { filed, isMisfiled } from './filing';
import { hashOf, isApplied, reclaimedReferences, recordTextOf, withAppliedHash, withRecord } from './marks';
import { earlierFields, retiredFields, valueAt } from './retired';
import { type JsonPatch, StaleError } from '../writer';

export type Wanted = Exclude<Step, { action: 'keep' }>;
export type Run = Convergence & { memory: ConvergeMemory };
type Target = Pick<Change, 'kind' | 'name'>;

const TEMPLATE = ['spec', 'template'];
/** The suffix of the field manager that writes a record on its own. */
const RECORDER = 'record';

export function idOf({ kind, name }: Target): string {
  return `${resourceName(kind)} ${keyOf(name)}`;
}

export function nameOnly({ namespace, name }: ObjectName): ObjectName {
  return namespace === undefined ? { name } : { namespace, name };
}

/** 500 is how the server reports a webhook that is down, and a body that it cannot store. */
export function isRefused(error: unknown): error is Error {
  return hasCode(error, 500) || isRefusal(error);
}

export class StepRun {
  readonly #target: Target;
  readonly #id: string;
  readonly #remembered: Remembered;
  readonly #filing: Labels | undefined;

  constructor(
    step: Step,
    private readonly run: Run,
  ) {
    this.#target = { kind: step.kind, name: nameOnly(targetOf(step)) };
    this.#id = idOf(this.#target);
    this.#remembered = run.memory.of(this.#id);
    this.#filing = run.inventory.filing?.(step.kind);
  }

  /** An object that is held back is not written, but it does get its owner back. */
  async keep(): Promise<Change> {
    const { kind, name } = this.#target;
    const live = this.run.inventory.cached(kind, name);
    if (live && !isTerminating(live) && !this.#isOurs(live)) {
      const references = this.#referencesFor(live, undefined);
      if (references) await this.#reownForPlanner(live, references, undefined);
    }
    return { kind, name, result: 'kept' };
  }

  async ensure(step: Wanted): Promise<Change> {
    const { inventory, memory } = this.run;
    const { kind, name } = this.#target;
    if (!inventory.serves(kind)) {
      const message = `${describe(step.body)} cannot be made: the CRD ${resourceName(kind)} is not installed`;
      return { kind, name, result: 'failed', reason: 'KindNotServed', message };
    }
    const body = withAppliedHash(step.body);
    const cached = inventory.cached(kind, name);
    const looksFirst =
      !cached && (memory.contests.isContested(this.#id) || inventory.expectsTaken(kind, name));
    let live = looksFirst ? await inventory.lookUp(kind, name) : cached;
    // Somebody else's object wakes its own owner, not ours, unless it is looked up.
    if (cached && inventory.ownership(kind, cached) !== 'ours') {
      live = await inventory.lookUp(kind, name);
      if (!live) throw new StaleError(`${describe(body)} has gone`);
    }
    if (!live) {
      const change = await this.#create(body);
      if (change) return change;
      live = await inventory.lookUp(kind, name);
      if (!live) throw new StaleError(`${describe(body)} came and went`);
    }
    if (isTerminating(live)) return { kind, name, result: 'waiting' };
    if (!this.#isOurs(live) && !this.#isSettled(live, body)) return this.#reclaim(live, body, step);
    if (isMisfiled(live, this.#filing)) await this.#refile(live);
    return step.action === 'apply'
      ? this.#apply(live, body, step)
      : this.#leaveOrReplace(live, body, step, cached);
  }

  /** Undefined if the name is taken. */
  async #create(body: KubeObject): Promise<Change | undefined> {
    const { written, record } = this.#remembered;
    if (!this.#isDue(this.#id, body, { object: describe(body) }))
      return written ? this.#unchanged(written) : { ...this.#target, result: 'waiting' };
    // The garbage collector may have taken it from an owner whose deletion the cache does not show yet.
    if (record !== undefined && this.run.inventory.claimant) await this.#checkOwner();
    const sent = filed(withRecord(body), this.#filing);
    const object = await this.#write(body, () => this.run.writer.create(this.#target.kind, sent));
    return object && { ...this.#target, result: 'created', object };
  }

  async #reclaim(live: Stored, body: KubeObject, step: Wanted): Promise<Change> {
    const references = this.#referencesFor(live, body);
    if (!references) {
      return this.run.inventory.ownership(step.kind, live) === 'leaving'
        ? { ...this.#target, result: 'waiting' }
        : { ...this.#target, result: 'failed', reason: 'NameTaken', message: takenBy(live) };
    }
    // The plan for what runs pods depends on the live object, which the planner has not seen.
    const needsPlanner = valueAt(body, TEMPLATE) !== undefined && hashOf(live) !== hashOf(body);
    if (step.action === 'apply' && !needsPlanner) return this.#apply(live, body, step, references);
    await this.#reownForPlanner(live, references, body);
    return step.action === 'replace' ? { ...this.#target, result: 'waiting' } : this.#unchanged(live);
  }

  async #apply(
    live: Stored,
    body: KubeObject,
    step: ApplyStep,
    references?: OwnerReference[],
  ): Promise<Change> {
    const { writer, predecessorManager } = this.run;
    const { manager } = writer;
    const predecessors = everythingOf(predecessorManager ?? '');
    const inherited =
      predecessorManager !== undefined && foldManagedFields(live, manager, predecessors) !== undefined;
    const earlier = (): FieldSet => earlierFields(live, body, manager, this.#remembered.record);
    const retired = (): FieldSet => retiredFields(live, body, earlier(), { ...step, manager });
    const applied = !references && !inherited && isApplied(live, body, manager);
    const sharesTemplate = othersFields(live, manager).some((fields) => fieldsAt(fields, TEMPLATE));
    if ((applied || (!inherited && this.#isSettled(live, body))) && (!sharesTemplate || isLeaf(retired()))) {
      this.#remembered.record = recordTextOf(live) ?? this.#remembered.record;
      if (!this.#isRecorded(live) && !this.#isSettled(live, body)) await this.#record(live, body, earlier());
      return this.#unchanged(this.#asIfUnrecorded(live));
    }

    const disputed = union(lostFields(live, body, manager), retired());
    if (!this.#isDue(this.#id, body, conflictOver(live, disputed, manager))) return this.#unchanged(live);
    const object = await this.#write(body, async () => {
      if (references) await this.#checkOwner();
      // An apply adds our reference, but cannot remove that of our predecessor.
      const isStale = references && references.length <= (live.metadata.ownerReferences?.length ?? 0);
      const owned = isStale ? await this.#reown(live, references, body) : live;
      const taken = inherited ? await writer.takeOver(step.kind, owned, predecessors) : owned;
      return bringTo(writer, taken, body, earlier(), step, this.#filing);
    });
    return { ...this.#target, result: 'configured', object };
  }

  /** Gives an object that is as planned the record that it lacks. A refusal of that is no failure. */
  async #record(live: Stored, body: KubeObject, earlier: FieldSet): Promise<void> {
    const conflict = { object: describe(live), field: `metadata.annotations.${RECORD_ANNOTATION}` };
    if (!this.#isDue(this.#id, body, conflict)) return;
    // Only our marks: sent again, the rest would undo what admission made of it on creation, and roll pods.
    const annotations = { [RECORD_ANNOTATION]: recordTextOf(withRecord(body, earlier)) ?? '' };
    const { apiVersion, kind } = body;
    const record = filed({ apiVersion, kind, metadata: { ...this.#target.name, annotations } }, this.#filing);
    const write = (): Promise<Stored> =>
      this.run.writer.apply(this.#target.kind, live, record, { managerSuffix: RECORDER });
    this.#remembered.recordedAfter = live.metadata.generation;
    await this.#write(body, write).catch((error: unknown) => {
      this.#remembered.recordedAfter = undefined;
      if (!isRefused(error)) throw error;
      this.#remembered.settled = this.#fingerprint(live, body);
    });
  }

  /** Any annotation moves a Deployment's generation, but the record starts no rollout that a condition should show. */
  #asIfUnrecorded(live: Stored): Stored {
    const { recordedAfter: generation } = this.#remembered;
    const awaited =
      generation !== undefined &&
      live.metadata.generation === generation + 1 &&
      valueAt(live, ['status', 'observedGeneration']) === generation;
    return awaited ? { ...live, metadata: { ...live.metadata, generation } } : live;
  }

  async #leaveOrReplace(live: Stored, body: KubeObject, step: Wanted, cached?: Stored): Promise<Change> {
    const { writer, memory } = this.run;
    const { labels } = body.metadata;
    const labelled = { ...body, metadata: { name: body.metadata.name, labels }, spec: undefined };
    // Labels that are ours and yet absent were dropped by admission, which would drop them again.
    const dropped = !hasLabels(live, body) && ownsEveryField(appliedFields(live, writer.manager), labelled);
    if (!cached && !dropped && !this.#isSettled(live, body)) {
      // The planner has not seen this object. Put it back in the cache, and let the planner judge it.
      if (!hasLabels(live, body)) {
        const conflict = conflictOver(live, lostFields(live, labelled, writer.manager), writer.manager);
        if (!this.#isDue(this.#id, body, conflict)) return this.#unchanged(live);
        await this.#write(body, () => writer.patch(step.kind, live, relabel(live, body)));
      }
      throw new StaleError(`${describe(body)} was missing from the cache`);
    }
    if (step.action === 'create') return this.#unchanged(live);
    await writer.delete(step.kind, live);
    memory.contests.forget(this.#id);
    this.#remembered.record = undefined;
    return { ...this.#target, result: 'waiting' };
  }

  /** Throws, so that the planner runs again, unless the repair has to wait. */
  async #reownForPlanner(live: Stored, references: OwnerReference[], body?: KubeObject): Promise<void> {
    const id = `owner of ${this.#id}`;
    const planned = body ?? live;
    if (!this.#isDue(id, planned, { object: describe(live), field: 'metadata.ownerReferences' })) return;
    await this.#checkOwner();
    const object = await this.#reown(live, references, planned);
    this.run.memory.contests.wrote(id, hashOf(planned) ?? '');
    if (!this.#isOurs(object)) this.#remembered.settled = this.#fingerprint(object, planned);
    throw new StaleError(`${describe(live)} has its owner again`);
  }

  /** Throws, so that the planner runs again with the object in its cache, unless the repair has to wait. */
  async #refile(live: Stored): Promise<void> {
    const [id, wanted] = [`filing of ${this.#id}`, filed(live, this.#filing)];
    if (!this.#isDue(id, live, { object: describe(live), field: 'metadata.labels' })) return;
    await this.run.writer.patch(this.#target.kind, live, relabel(live, wanted));
    this.run.memory.contests.wrote(id, hashOf(live) ?? '');
    throw new StaleError(`${describe(live)} has its label again`);
  }

  #reown(live: Stored, references: OwnerReference[], body: KubeObject): Promise<Stored> {
    return this.run.writer.patch(this.#target.kind, live, [
      { op: 'add', path: '/metadata/ownerReferences', value: references },
      ...(hasLabels(live, body) ? [] : relabel(live, body)),
    ]);
  }

  async #checkOwner(): Promise<void> {
    if (!(await this.run.inventory.claimant?.isAlive())) throw new StaleError('the owner is being deleted');
  }

  #referencesFor(live: Stored, body: KubeObject | undefined): OwnerReference[] | undefined {
    const { inventory, writer } = this.run;
    const { claimant } = inventory;
    if (!claimant) return undefined;
    const labels = claimant.labels(this.#target.kind);
    return reclaimedReferences(live, body, { owner: claimant.owner, manager: writer.manager, labels });
  }

  #isOurs(live: Stored): boolean {
    const { inventory, writer } = this.run;
    if (inventory.ownership(this.#target.kind, live) === 'ours') return true;
    // We hold the reference and nobody has taken it away, so it was admission that dropped it.
    const held = fieldsAt(appliedFields(live, writer.manager), ['metadata', 'ownerReferences']);
    return ownedItem(held, { uid: inventory.claimant?.owner.metadata.uid }) !== undefined;
  }

  #isRecorded(live: Stored): boolean {
    const { manager } = this.run.writer;
    return [manager, `${manager}-${RECORDER}`].some((name) =>
      holdsAnnotation(appliedFields(live, name), RECORD_ANNOTATION),
    );
  }

  #isDue(id: string, body: KubeObject, conflict: Conflict): boolean {
    const turn = this.run.memory.contests.turn(id, hashOf(body) ?? '', conflict);
    this.run.onRepair?.(this.#target.kind, conflict, turn);
    return turn.waitMs === 0;
  }

  async #write<T extends Stored | undefined>(body: KubeObject, send: () => Promise<T>): Promise<T> {
    const { inventory, memory, writer } = this.run;
    const object = await send().catch((error: unknown) => {
      // A failure has a back-off of its own, and must not pass for success while a repair waits.
      if (!(error instanceof StaleError)) memory.contests.forget(this.#id);
      throw error;
    });
    if (!object) return object;
    memory.contests.wrote(this.#id, hashOf(body) ?? '');
    const whole = isApplied(object, body, writer.manager) && this.#isRecorded(object) && this.#isOurs(object);
    Object.assign(this.#remembered, {
      record: recordTextOf(object),
      settled: whole ? undefined : this.#fingerprint(object, body),
      written: memory.contests.isContested(this.#id) ? object : undefined,
    });
    // No cache may show it, and the next run would try to create it.
    if (!hasLabels(object, body) || isMisfiled(object, this.#filing))
      await inventory.lookUp(this.#target.kind, this.#target.name);
    return object;
  }

  #isSettled(live: Stored, body: KubeObject): boolean {
    const { settled } = this.#remembered;
    return settled !== undefined && settled === this.#fingerprint(live, body);
  }

  /** Changes with the plan, and with whatever somebody else does to our part of the object. */
  #fingerprint(live: Stored, body: KubeObject): string {
    const { uid, generation, resourceVersion, labels } = live.metadata;
    const { owner } = this.run.inventory.claimant ?? {};
    const fields = appliedFields(live, this.run.writer.manager) ?? generation ?? resourceVersion;
    const owned = owner && isOwnedBy(live, owner);
    return sha256(canonicalJson([hashOf(body), uid, hashOf(live), fields, labels, owned]));
  }

  #unchanged(object: Stored): Change {
    return { ...this.#target, result: 'unchanged', object };
  }
}

function hasLabels(live: KubeObject, body: KubeObject): boolean {
  return selects({ matchLabels: body.metadata.labels }, live.metadata.labels);
}

function relabel(live: KubeObject, body: KubeObject): JsonPatch {
  return [
    { op: 'add', path: '/metadata/labels', value: { ...live.metadata.labels, ...body.metadata.labels } },
  ];
}

function takenBy(live: KubeObject): string {
  const [owner] = live.metadata.ownerReferences ?? [];
  if (!owner && hashOf(live)) {
    return `${describe(live)} already exists and was made for another owner, so it is left alone; delete it to have it made again`;
  }
  const whose = owner ? `belongs to ${owner.kind} ${owner.name}` : 'was made by somebody else';
  return `${describe(live)} already exists and ${whose}, so it is left alone`;
}

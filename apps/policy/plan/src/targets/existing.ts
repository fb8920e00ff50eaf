import { type Unstructured, fieldPath, isTerminating } from '@tessera/objects';
import { causeOf, identityOf } from '../cluster/access';
import { compare, conflictBetween } from '../compare/candidate';
import { Outdated, type Verdict, judge, withoutStatus } from '../compare/verdict';
import type { Context, Enforcement } from '../context';
import { type Contest, EXISTENCE } from '../enforce/contest';
import { changedPaths } from '../enforce/fields';
import { checkCreatable, completeMark, createOnceGone, remove, update } from '../enforce/write';
import { FOUND, MISMATCH, type Outcome, UPDATED, UPDATE_ERROR, failed } from '../outcome';
import { markFor, markOn, wasCreatedBy } from '../prune/provenance';
import { wasReplaced } from '../prune/succession';
import type { RelatedObject } from '../api/schema';
import { Pacing, rivalAt } from './pacing';
import { type Notes, type TargetResult, entryFor, resultOf } from './result';
import { type Target, describeTarget } from './target';

interface Case {
  context: Context;
  target: Target;
  live: Unstructured;
  verdict: Verdict;
  /** What the entry in `relatedObjects` says if nothing is written. */
  notes: Notes;
}

/** What enforcing did. `stored` is the object after a successful write. */
interface Effect {
  outcomes: Outcome[];
  stored?: Unstructured;
  recreating?: boolean;
}

function remedyFor({ template }: Target, result: Verdict['result']): 'update' | 'recreate' | undefined {
  const { recreateOption = 'None' } = template;
  if (result === 'Same') return undefined;
  if (result === 'Invalid') return recreateOption === 'None' ? undefined : 'recreate';
  return recreateOption === 'Always' ? 'recreate' : 'update';
}

function writeFailure({ context, target }: Case, words: (cause: string) => string, error?: unknown): Effect {
  if (error instanceof Outdated) throw error;
  const message = `${describeTarget(target)} ${words(context.secrets.mask(causeOf(error)))}`;
  return { outcomes: [MISMATCH, failed(UPDATE_ERROR, message, { retry: true })] };
}

async function recreate(found: Case, enforcement: Enforcement): Promise<Effect> {
  const { context, target, live, notes } = found;
  const { writes } = enforcement;
  const notRecreated = (error: unknown) =>
    writeFailure(found, (cause) => `failed to recreate with the error \`${cause}\``, error);
  try {
    await checkCreatable(writes, target);
  } catch (error) {
    return notRecreated(error);
  }

  const ours = notes.properties?.createdByPolicy;
  const mark = ours ? markFor(context.policy) : markOn(live);
  const recreating = ours ? undefined : true;
  if (recreating && !notes.recreating)
    await enforcement.remember(entryFor(target, MISMATCH, { ...notes, recreating }));
  try {
    await remove(writes, target, live);
  } catch (error) {
    return {
      ...writeFailure(found, (cause) => `failed to delete when recreating with the error ${cause}`, error),
      recreating,
    };
  }
  let stored;
  try {
    stored = await createOnceGone(writes, target, mark);
  } catch (error) {
    return { ...notRecreated(error), recreating };
  }
  if (!stored) {
    const words =
      'timed out waiting for the object to delete during recreate, will retry on the next policy evaluation';
    return { ...writeFailure(found, () => words), recreating };
  }
  if (mark) await completeMark(context, target, stored, mark);
  return { outcomes: [MISMATCH, found.verdict.statusMatches ? UPDATED : MISMATCH], stored };
}

async function correct(found: Case, enforcement: Enforcement): Promise<Effect> {
  const { target, live, verdict } = found;
  if (remedyFor(target, verdict.result) === 'recreate') return recreate(found, enforcement);
  if (!verdict.change) {
    const message =
      `${describeTarget(target)} cannot be updated, likely due to immutable fields not matching, ` +
      'you may set spec["object-templates"][].recreateOption to recreate the object';
    return { outcomes: [failed(UPDATE_ERROR, message)] };
  }
  try {
    const stored = await update(enforcement.writes, target, live, verdict.change);
    return { outcomes: verdict.statusMatches ? [MISMATCH, UPDATED] : [MISMATCH], stored };
  } catch (error) {
    return writeFailure(found, (cause) => `failed to update with the error \`${cause}\``, error);
  }
}

/** The fields that enforcing would change, each with whoever last set it. */
function revertedFields({ live, verdict }: Case, enforcement: Enforcement): Contest[] {
  const paths = verdict.wanted ? changedPaths(withoutStatus(live), withoutStatus(verdict.wanted)) : [];
  if (paths.length === 0) return [{ field: EXISTENCE, manager: rivalAt(enforcement, live, []) }];
  return paths.map((path) => ({
    field: fieldPath(path),
    get manager() {
      return rivalAt(enforcement, live, path);
    },
  }));
}

/** Whether the object that an update returned matches, as far as that shows without asking the server. */
function isRepaired({ definition, template }: Target, stored: Unstructured): boolean {
  if (conflictBetween(definition, stored)) return false;
  const { settled, statusMatches } = compare(definition, stored, template);
  return settled && statusMatches;
}

async function enforce(
  found: Case,
  enforcement: Enforcement,
  pacing: Pacing,
  before: RelatedObject | undefined,
): Promise<TargetResult> {
  const { context, target, live, verdict, notes } = found;
  let effect: Effect = { outcomes: [verdict.statusMatches ? FOUND : MISMATCH], stored: live };
  if (verdict.result !== 'Same') {
    const corrected = await pacing.repair(revertedFields(found, enforcement), () =>
      correct(found, enforcement),
    );
    if (corrected?.stored) pacing.recreated = corrected.stored.metadata.uid !== live.metadata.uid;
    effect = corrected ?? { outcomes: [MISMATCH] };
  }
  const { outcomes, stored } = effect;
  const recreating = stored && !isTerminating(stored) ? undefined : (effect.recreating ?? notes.recreating);
  if (stored) pacing.matches();

  const current = stored ?? live;
  const ours = notes.properties?.createdByPolicy && current.metadata.uid === live.metadata.uid && !recreating;
  const marked = !ours || (await completeMark(context, target, current, markFor(context.policy)));
  const properties = { ...notes.properties, uid: current.metadata.uid };

  // Whoever wrote last, the entry stays as it was when the contest began.
  const { createdByPolicy, uid } = properties;
  const diff = before?.contest ? before.properties?.diff : properties.diff;
  const { tracking, replaced } = notes;
  const contested = pacing.contested({
    tracking,
    properties: { createdByPolicy, uid, diff },
    recreating,
    replaced,
  });
  if (contested) return contested;
  const result = { ...resultOf(target, outcomes, { ...notes, properties, recreating }), retry: !marked };
  if (!outcomes.includes(UPDATED) || uid !== live.metadata.uid || !isRepaired(target, current)) return result;
  const next = resultOf(target, [FOUND], { ...notes, properties, recreating, dryRun: undefined });
  return { ...result, repaired: { object: current, result: next } };
}

/** A wanted object that is there. */
export async function handleExisting(
  context: Context,
  target: Target,
  live: Unstructured,
  tracking: RelatedObject['tracking'],
): Promise<TargetResult> {
  const { policy } = context;
  const enforcement = tracking === 'Wanted' ? context.enforcement : undefined;
  const before = context.previous.get(identityOf(live));
  const sameSpec = policy.status?.lastEvaluatedGeneration === policy.metadata.generation;
  const pacing = enforcement && new Pacing(context, enforcement, target);

  const mayWrite = pacing?.mayWrite() ?? false;
  const matchedPlainly = before?.reason === FOUND.reason && !before.properties?.matchesAfterDryRun;
  const repairs = mayWrite && sameSpec && matchedPlainly && remedyFor(target, 'Different') === 'update';
  const done = context.comparing?.(target.kind, target);
  const verdict = await judge(
    context,
    target,
    live,
    (result) => mayWrite && !!remedyFor(target, result),
    repairs ? enforcement?.writes : undefined,
  ).finally(done);
  const provenance = { createdByPolicy: wasCreatedBy(policy, live, before), uid: live.metadata.uid };
  const standing = {
    tracking,
    recreating: before?.recreating,
    replaced: provenance.createdByPolicy ? undefined : wasReplaced(before, live),
  };
  if ('outcomes' in verdict)
    return resultOf(target, verdict.outcomes, { ...standing, properties: provenance });

  const matches = verdict.result === 'Same' && verdict.statusMatches;
  // The diff of a recreate is that of an object which is gone.
  const lastUpdate =
    sameSpec &&
    !pacing?.recreated &&
    before?.compliant === 'Compliant' &&
    before.properties?.uid === live.metadata.uid;
  const notes: Notes = {
    ...standing,
    properties: {
      ...provenance,
      diff: matches && lastUpdate ? before.properties?.diff : verdict.diff,
      matchesAfterDryRun: matches && verdict.dryRun ? true : undefined,
    },
    // A fingerprint would let a reader of the status guess the secret that went into the definition.
    dryRun: target.sensitive ? undefined : verdict.dryRun,
  };
  if (!enforcement || !pacing) return resultOf(target, [matches ? FOUND : MISMATCH], notes);
  return enforce({ context, target, live, verdict, notes }, enforcement, pacing, before);
}

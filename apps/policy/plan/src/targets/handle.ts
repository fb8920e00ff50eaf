import type { Unstructured } from '@tessera/objects';
import { type Reader, causeOf, identityOf } from '../cluster';
import { hasStatedFields } from '../compare/candidate';
import { Outdated } from '../compare/verdict';
import type { Context } from '../context';
import { remove } from '../enforce/write';
import { ABSENT, DELETED, FOUND, Halt, MISMATCH, MISSING, UNWANTED, failed, readFailure } from '../outcome';
import { handleExisting } from './existing';
import { handleMissing } from './missing';
import { type TargetResult, entryFor, resultOf } from './result';
import { type Target, describeTarget, isForbidden, referenceTo } from './target';

const OBSERVED = { tracking: 'Observed' } as const;
/** How often one target is judged while its object keeps changing. */
const MAX_ATTEMPTS = 5;

function reading<T>({ index }: Target, request: Promise<T>): Promise<T> {
  return request.catch((error: unknown) => {
    throw new Halt(readFailure(index, error));
  });
}

async function handleForbidden(
  context: Context,
  target: Target,
  live: Unstructured | undefined,
): Promise<TargetResult> {
  if (!live) return resultOf(target, [ABSENT], OBSERVED);
  if (!context.enforcement) return resultOf(target, [UNWANTED], OBSERVED);
  try {
    await remove(context.enforcement.writes, target, live);
    return resultOf(target, [DELETED], OBSERVED);
  } catch (error) {
    if (error instanceof Outdated) throw error;
    const message = `${describeTarget(target)} exists, and cannot be deleted, reason: \`${causeOf(error)}\``;
    return resultOf(target, [failed('K8s deletion error', message, { retry: true })], OBSERVED);
  }
}

async function handleNamed(context: Context, target: Target, reader: Reader): Promise<TargetResult> {
  const { kind, name, namespace } = target;
  const live = await reading(target, reader.get(kind, { name, namespace }));
  if (isForbidden(target)) return handleForbidden(context, target, live);
  return live ? handleExisting(context, target, live, 'Wanted') : handleMissing(context, target);
}

async function handleNameless(context: Context, target: Target, reader: Reader): Promise<TargetResult> {
  const all = await reading(target, reader.list(target.kind, target.namespace));
  const matches = all.filter((object) =>
    hasStatedFields(target.definition, object, target.template.complianceType),
  );
  const named = (name: string): Target => ({ ...target, name });
  const [first] = matches;
  if (!first) {
    const outcome = isForbidden(target) ? ABSENT : all.length > 0 ? MISMATCH : MISSING;
    return { ...resultOf(named('-'), [outcome], OBSERVED), names: [''] };
  }
  if (matches.length === 1 && !isForbidden(target)) {
    return handleExisting(context, named(first.metadata.name), first, 'Observed');
  }
  const outcome = isForbidden(target) ? UNWANTED : FOUND;
  const names = matches.map(({ metadata }) => metadata.name);
  return {
    target,
    names,
    outcomes: [outcome],
    related: names.map((name) => entryFor(named(name), outcome, OBSERVED)),
  };
}

export async function handleTarget(context: Context, target: Target): Promise<TargetResult> {
  const handle = target.name ? handleNamed : handleNameless;
  for (let attempt = 1; ; attempt++) {
    try {
      return await handle(context, target, attempt === 1 ? context.cluster : context.cluster.direct);
    } catch (error) {
      if (error instanceof Outdated && attempt < MAX_ATTEMPTS) continue;
      if (!(error instanceof Halt || error instanceof Outdated)) throw error;
      const outcome = error instanceof Halt ? error.outcome : readFailure(target.index, error);
      if (!target.name) return { target, names: [''], outcomes: [outcome], related: [] };
      // What was known of the object stays, so that one failed read forgets nothing.
      const { properties, recreating, replaced, contest } =
        context.previous.get(identityOf(referenceTo(target))) ?? {};
      const notes = isForbidden(target)
        ? OBSERVED
        : ({ tracking: 'Wanted', properties, recreating, replaced, contest } as const);
      return resultOf(target, [outcome], notes);
    }
  }
}

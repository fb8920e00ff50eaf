import { Namespaces } from '@tessera/objects';
import { causeOf, identityOf, refusedWith } from '../cluster';
import { Outdated } from '../compare/verdict';
import type { Context } from '../context';
import { completeMark, create } from '../enforce/write';
import { CREATED, MISSING, failed } from '../outcome';
import { markFor } from '../provenance';
import { wasReplaced } from '../prune/succession';
import { contestKey, definitionHash } from './existing';
import { type TargetResult, resultOf } from './result';
import { type Target, describeTarget, referenceTo } from './target';

/** A wanted object that is not there. */
export async function handleMissing(context: Context, target: Target): Promise<TargetResult> {
  const { enforcement, policy, cluster } = context;
  const before = context.previous.get(identityOf(referenceTo(target)));
  const recreating = before?.recreating;
  const absent = { tracking: 'Wanted', recreating, replaced: wasReplaced(before, undefined) } as const;
  if (!enforcement) return resultOf(target, [MISSING], absent);

  const mark = recreating ? undefined : markFor(policy);
  let created;
  try {
    created = await create(enforcement.writes, target, mark);
  } catch (error) {
    if (refusedWith(error, 409)) throw new Outdated(causeOf(error));
    // Reading the namespace watches it, so that its arrival brings the next try.
    if (target.namespace) await cluster.get(Namespaces, { name: target.namespace }).catch(() => undefined);
    const cause = context.secrets.mask(causeOf(error));
    const message = `${describeTarget(target)} is missing, and cannot be created, reason: \`${cause}\``;
    const refused = failed('K8s creation error', message, { retry: true });
    return resultOf(target, [MISSING, refused], absent);
  }

  const marked = !mark || (await completeMark(enforcement.writes, target, created, mark));
  enforcement.contests.matches(contestKey(target), definitionHash(target), context.now.getTime());
  const unchecked = {
    reason: `${CREATED.reason}, status unchecked`,
    compliant: false,
    message: `${describeTarget(target)} was created successfully, the status of the object will be verified in the next evaluation`,
  };
  const properties = { createdByPolicy: mark !== undefined, uid: created.metadata.uid };
  const outcomes = [MISSING, target.definition.status === undefined ? CREATED : unchecked];
  const replaced = recreating ? absent.replaced : undefined;
  return { ...resultOf(target, outcomes, { tracking: 'Wanted', properties, replaced }), retry: !marked };
}

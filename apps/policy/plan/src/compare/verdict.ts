import { type Unstructured, canonicalJson, sameJson, sha256 } from '@tessera/objects';
import { type Writes, causeOf, refusedWith } from '../cluster/access';
import type { Context } from '../context';
import { diffPlacement, recordDiff } from '../diff/record';
import { type Rehearsal, rehearse } from '../enforce/rehearsal';
import { without } from '../json';
import { MISMATCH, type Outcome, UPDATE_ERROR, failed } from '../outcome';
import type { Target } from '../targets/target';
import { type Comparison, compare, conflictBetween } from './candidate';
import type { DryRun } from './dry-runs';
import { strip, unstrip } from './strip';

export interface Verdict {
  /** `Same` if nothing would be written. `Invalid` if the change takes a new object. */
  result: DryRun['result'];
  statusMatches: boolean;
  diff?: string;
  /** Set if the server was asked, now or earlier. */
  dryRun?: DryRun;
  /** The object as the template would have it. Unset if that is how it is, or an earlier answer was reused. */
  wanted?: Unstructured;
  /** What to send, and what the server would store. Set for `Different`, unless an earlier answer was reused. */
  change?: { update: Unstructured; answer: Unstructured; rehearsal?: Rehearsal };
}

/** The comparison could not be made. */
export interface NoVerdict {
  outcomes: Outcome[];
}

/** The object changed under us, and must be read and judged again. */
export class Outdated extends Error {}

export function withoutStatus(object: Unstructured): Unstructured {
  return without(strip(object), 'status') as Unstructured;
}

/** Covers all that the server's answer depends on. It is stored, so it takes no content that a diff would hide. */
function fingerprintOf(target: Target, live: Unstructured): string {
  const { resourceVersion, ...metadata } = strip(live).metadata;
  const content = { ...live, metadata, status: target.definition.status && live.status };
  const version = diffPlacement(target) === 'InStatus' ? content : [metadata.uid, resourceVersion];
  return sha256(canonicalJson([{ ...target.template, objectDefinition: target.definition }, version])).slice(
    0,
    32,
  );
}

function refusal(context: Context, target: Target, error: unknown): NoVerdict {
  const { name } = target;
  const cause = context.secrets.mask(causeOf(error));
  if (refusedWith(error, 400) && cause.includes('strict decoding error')) {
    const message = `Error validating the object ${name}, the error is \`${cause}\``;
    return { outcomes: [failed(UPDATE_ERROR, message, { retry: true })] };
  }
  const message = `Error issuing a dry run update request for the object \`${name}\`, the error is \`${cause}\``;
  return { outcomes: [MISMATCH, failed(UPDATE_ERROR, message, { retry: true })] };
}

async function askServer(
  context: Context,
  target: Target,
  live: Unstructured,
  { candidate, statusMatches }: Comparison,
  repairing: Writes | undefined,
): Promise<Verdict | NoVerdict> {
  const diffTo = (updated: Unstructured) => recordDiff(context, target, strip(live), strip(updated));
  const request = unstrip(candidate, live);
  const rehearsal = repairing && (await rehearse(repairing, target, live, candidate));
  let answer = rehearsal?.answer;
  try {
    // An apply that gives exactly the candidate leaves no default or webhook for an update to show.
    if (!answer || !sameJson(withoutStatus(answer), withoutStatus(candidate)))
      answer = await context.cluster.dryRunUpdate(target.kind, request);
  } catch (error) {
    if (refusedWith(error, 404, 409)) throw new Outdated(causeOf(error));
    if (refusedWith(error, 422))
      return { result: 'Invalid', statusMatches, diff: diffTo(candidate), wanted: candidate };
    return refusal(context, target, error);
  }
  if (sameJson(withoutStatus(answer), withoutStatus(live))) {
    const diff = statusMatches ? undefined : diffTo({ ...live, status: candidate.status });
    return { result: 'Same', statusMatches, diff };
  }
  // A kind without a status subresource would store a stated status.
  const update = { ...request, status: live.status };
  return {
    result: 'Different',
    statusMatches,
    diff: diffTo(answer),
    wanted: answer,
    change: { update, answer, rehearsal },
  };
}

/**
 * Compares locally, and asks the server when that is not enough. An earlier answer is reused unless the caller
 * is about to write because of it. With `repairing` the caller expects to update, so the apply is tried first.
 */
export async function judge(
  context: Context,
  target: Target,
  live: Unstructured,
  wouldWrite: (result: Verdict['result']) => boolean,
  repairing?: Writes,
): Promise<Verdict | NoVerdict> {
  const conflict = conflictBetween(target.definition, live);
  if (conflict) return { outcomes: [MISMATCH, failed(UPDATE_ERROR, context.secrets.mask(conflict))] };

  const comparison = compare(target.definition, live, target.template);
  const { candidate, settled, statusMatches } = comparison;
  if (settled) {
    const diff = statusMatches ? undefined : recordDiff(context, target, strip(live), candidate);
    return { result: 'Same', statusMatches, diff };
  }

  const fingerprint = fingerprintOf(target, live);
  const earlier = context.dryRuns.recall(fingerprint);
  if (earlier && !wouldWrite(earlier.result)) {
    const { result, diff } = earlier;
    const differs = result !== 'Same' || !statusMatches;
    return { result, statusMatches, diff: differs ? diff : undefined, dryRun: { result, fingerprint } };
  }
  const verdict = await askServer(context, target, live, comparison, repairing);
  if ('outcomes' in verdict) return verdict;
  const dryRun = { result: verdict.result, fingerprint };
  context.dryRuns.record(dryRun, verdict.diff);
  return { ...verdict, dryRun };
}

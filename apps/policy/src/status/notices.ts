import { describe } from '@tessera/objects';
import {
  type Policy,
  type RelatedObject,
  type StatusStep,
  defaultMessage,
  describeContest,
  identityOf,
} from '@tessera/policy-plan';
import type { Notice } from '@tessera/runtime';

/** The entries that are contested after this step, and were not before it, or not by that rival. */
export function newContests(before: Policy, { status }: StatusStep): RelatedObject[] {
  const contested = (entries: RelatedObject[] = []) => entries.filter(({ contest }) => contest);
  const idOf = ({ object, contest }: RelatedObject) => `${identityOf(object)} ${contest?.manager}`;
  const known = new Set(contested(before.status?.relatedObjects).map(idOf));
  return contested(status.relatedObjects).filter((entry) => !known.has(idOf(entry)));
}

/** What a status write tells on the policy. Each is about a change, so a restart repeats none. */
export function noticesFor(before: Policy, step: StatusStep): Notice[] {
  const { status, event, policyWide, passed } = step;
  if (passed)
    return [
      ...noticesFor(before, passed),
      ...noticesFor({ ...before, status: passed.status }, { ...step, passed: undefined }),
    ];
  const conditions = status.compliancyDetails?.flatMap((detail) => detail.conditions ?? []) ?? [];
  const action = `policy: ${before.metadata.name}`;
  const notices: Notice[] = [];
  if (event) {
    notices.push({
      type: status.compliant === 'NonCompliant' ? 'Warning' : 'Normal',
      reason: 'PolicyUpdate',
      action: 'Policy status updated',
      message: `Policy status is ${status.compliant}: ${conditions.map(({ message }) => message).join('; ')}`,
    });
  }
  if (policyWide) {
    const type = conditions[0]?.type === 'violation' ? 'Warning' : 'Normal';
    notices.push({ type, reason: 'PolicyInfo', action, message: defaultMessage(status) });
  }
  for (const { object, contest, tracking } of newContests(before, step)) {
    if (!contest) continue;
    const message = `${describe(object)} ${describeContest(contest, tracking === 'Observed')}`;
    notices.push({ type: 'Warning', reason: 'FieldContested', action, message });
  }
  if (status.pruning?.state === 'Held' && status.pruning.message !== before.status?.pruning?.message) {
    notices.push({ type: 'Warning', reason: 'PruneHeld', action, message: status.pruning.message });
  }
  return notices;
}

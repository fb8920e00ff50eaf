import { StaleError } from '@tessera/apply';
import { ApiError } from '@tessera/kube';
import { type Stored, keyOf } from '@tessera/objects';
import { type Policy, type PolicyStatus, type StatusStep, statusDiffers } from '@tessera/policy-plan';
import type { Context } from '@tessera/runtime';
import type { SharedState } from '../shared-state';
import type { HistoryEntry } from './compliance-event';
import { newContests, noticesFor } from './notices';
import { laterThan } from './parents';

const HISTORY_LENGTH = 10;

export function withNewest(
  entry: HistoryEntry,
  history: PolicyStatus['history'] = [],
): PolicyStatus['history'] {
  return [entry, ...history].slice(0, HISTORY_LENGTH);
}

/** The policy as this reconcile last stored it. */
export function storedPolicy({ records }: SharedState, context: Context<never>): Stored<Policy> {
  return records.whole(context.stored());
}

/** Built on the stored history and not on the step's, since an earlier step's time may have had to move. */
function historyAfter(before: Policy, { status, event, passed }: StatusStep): PolicyStatus['history'] {
  const stored = passed ? historyAfter(before, passed) : before.status?.history;
  const { message, lastTimestamp } = event ?? status.history?.[0] ?? {};
  if (!message || !lastTimestamp || (!event && message === stored?.[0]?.message)) return stored;
  return withNewest(laterThan(stored?.[0]?.lastTimestamp, { message, lastTimestamp }), stored);
}

/** Sends the parent the step's Events, oldest first. The result has the times that they got. */
async function toldToParent(
  shared: SharedState,
  context: Context<never>,
  before: Stored<Policy>,
  step: StatusStep,
): Promise<StatusStep> {
  const passed = step.passed && (await toldToParent(shared, context, before, step.passed));
  return { ...step, passed, event: step.event && (await shared.parents.tell(context, before, step.event)) };
}

async function write(
  shared: SharedState,
  context: Context<never>,
  before: Stored<Policy>,
  step: StatusStep,
): Promise<void> {
  const { parents, records } = shared;
  const told = await toldToParent(shared, context, before, step);
  const status = records.storable({ ...step.status, history: historyAfter(before, told) });
  // An apply cannot remove a list that the predecessor wrote, but it can empty it.
  const relatedObjects = status.relatedObjects ?? (before.status?.relatedObjects && []);
  try {
    await context.report({
      conditions: {},
      status: { ...status, relatedObjects },
      notices: noticesFor(before, step),
    });
  } catch (error) {
    // A status that is too large says nothing of the other policies.
    if (error instanceof ApiError && error.code !== 413 && !/too large|larger than/.test(error.message))
      shared.refusal = { key: keyOf(before.metadata), code: error.code };
    throw error;
  }
  shared.refusal = undefined;
  if (step.event || step.passed?.event) parents.stored(before);
}

/** Reports one step of the status, with the Events that it calls for. */
export async function reportStep(
  shared: SharedState,
  context: Context<never>,
  step: StatusStep,
): Promise<void> {
  const { records, metrics } = shared;
  const before = storedPolicy(shared, context);
  const status = { ...step.status, history: historyAfter(before, step) };
  const { status: stored = {} }: Policy = context.stored();
  if (statusDiffers(records.storable(status), stored)) {
    await write(shared, context, before, step).catch((error: unknown) => {
      if (!(error instanceof StaleError)) metrics.systemError(before, 'status-update-failed');
      throw error;
    });
  } else if (status.pruning?.state === 'Held' && status.pruning.message !== before.status?.pruning?.message) {
    // Under a CRD without that field, only this tells how to release the prune.
    await context.warnOnce('PruneHeld', status.pruning.message);
  }
  records.keep(before, status);
  if (status.compliant && status.compliant !== before.status?.compliant)
    context.log.info({ state: status.compliant }, 'compliance changed');
  newContests(before, step).forEach(() => metrics.userError(before, 'field-contested'));
}

/** Says the stored state again, if the parent's last Event says otherwise. */
export async function correctParent(shared: SharedState, context: Context<never>): Promise<void> {
  const policy = storedPolicy(shared, context);
  const event = await shared.parents.correction(policy, context.now());
  if (event) await reportStep(shared, context, { status: policy.status ?? {}, event });
}

import { isTerminating, sameJson, timestamp, truncateBytes } from '@tessera/objects';
import type { PolicyInput } from '../context';
import type { Evaluation } from '../evaluate';
import type { Outcome } from '../outcome';
import { intervalOf } from '../api/policy';
import type { ComplianceDetail, ComplianceState, Policy, PolicyStatus } from '../api/schema';
import { type Reporting, complianceMessage } from './custom-message';

/** One write of the status. */
export interface StatusStep {
  status: PolicyStatus;
  /** Set if compliance events are due. It is the newest entry of the history. */
  event?: { message: string; lastTimestamp: string };
  /** A condition of the whole policy changed. */
  policyWide?: boolean;
  /** The step before, which is outdated already and gets no write. Its history entry and its events go with this one. */
  passed?: StatusStep;
}

const HISTORY_LENGTH = 10;
const MAX_MESSAGE_BYTES = 4096;

function stateOf(policy: Policy, details: ComplianceDetail[]): ComplianceState | undefined {
  if (isTerminating(policy)) return 'Terminating';
  if (details.length === 0) return undefined;
  return details.some(({ Compliant }) => Compliant === 'NonCompliant') ? 'NonCompliant' : 'Compliant';
}

/** Returns `before` itself if the condition is the same. */
function detailOf(
  { policy, now }: PolicyInput,
  outcome: Outcome,
  before: ComplianceDetail | undefined,
): ComplianceDetail {
  const state = isTerminating(policy) ? 'Terminating' : outcome.compliant ? 'Compliant' : 'NonCompliant';
  const field = `spec.evaluationInterval.${outcome.compliant ? 'compliant' : 'noncompliant'}`;
  const isLast = state !== 'Terminating' && intervalOf(policy, state) === 'never';
  const suffix = isLast
    ? `. This policy will not be evaluated again due to ${field} being set to "never".`
    : '';
  const condition = {
    type: outcome.compliant ? 'notification' : 'violation',
    status: 'True',
    reason: outcome.reason || undefined,
    message: `${outcome.message}${suffix}`,
  };
  const stored = before?.conditions?.map(({ lastTransitionTime, ...rest }) => rest);
  if (before?.Compliant === state && sameJson(stored, [condition])) return before;
  return {
    Compliant: state,
    Validity: {},
    conditions: [{ ...condition, lastTransitionTime: timestamp(now) }],
  };
}

/** Microseconds, and later than the newest entry, because an event is named after its time. */
export function nextTimestamp(now: Date, newest = ''): string {
  const [, seconds, fraction = ''] = /^(.*?)(?:\.(\d{1,6})\d*)?Z$/.exec(newest) ?? [];
  const after = seconds ? Date.parse(`${seconds}Z`) * 1000 + Number(fraction.padEnd(6, '0')) + 1 : 0;
  const micros = Math.max(now.getTime() * 1000, after || 0);
  return `${new Date(Math.floor(micros / 1000)).toISOString().slice(0, 19)}.${String(micros % 1e6).padStart(6, '0')}Z`;
}

async function stepTo(
  policyInput: Reporting,
  before: PolicyStatus,
  changes: PolicyStatus,
): Promise<StatusStep> {
  const { policy, now } = policyInput;
  const merged = { ...before, ...changes, lastEvaluated: timestamp(now) };
  const status = { ...merged, compliant: stateOf(policy, merged.compliancyDetails ?? []) };
  const isDue =
    status.compliant !== before.compliant ||
    status.lastEvaluatedGeneration !== before.lastEvaluatedGeneration ||
    !sameJson(status.compliancyDetails, before.compliancyDetails);
  const message = truncateBytes(await complianceMessage(policyInput, status), MAX_MESSAGE_BYTES);
  const [newest] = before.history ?? [];
  if (!isDue && message === newest?.message) return { status };
  const entry = { lastTimestamp: nextTimestamp(now, newest?.lastTimestamp), message };
  const history = [entry, ...(before.history ?? [])].slice(0, HISTORY_LENGTH);
  return { status: { ...status, history }, event: isDue ? entry : undefined };
}

/** Whether the status is worth a write. Its date, and which dry runs need no repeating, are not. */
export function statusDiffers(a: PolicyStatus, b: PolicyStatus): boolean {
  const essence = ({ lastEvaluated, relatedObjects = [], ...rest }: PolicyStatus) => ({
    ...rest,
    relatedObjects: relatedObjects.map(({ dryRun, ...entry }) => entry),
  });
  return !sameJson(essence(a), essence(b));
}

/** The writes that take the stored status to the evaluation's. None, if it says the same. */
export async function statusSteps(policyInput: PolicyInput, evaluation: Evaluation): Promise<StatusStep[]> {
  const { policy } = policyInput;
  const reporting = { ...policyInput, disclose: evaluation.disclose };
  const stored = policy.status ?? {};
  const steps: StatusStep[] = [];
  const latest = () => steps.at(-1)?.status ?? stored;
  const details = (stored.compliancyDetails ?? []).slice(0, evaluation.conditions.length);

  for (const [index, { first, last }] of evaluation.conditions.entries()) {
    const before = details[index];
    const stillFails = !last.compliant && detailOf(policyInput, last, before) === before;
    if (first && !stillFails) details[index] = detailOf(policyInput, first, before);
    if (details[index] !== before)
      steps.push(await stepTo(reporting, latest(), { compliancyDetails: [...details] }));
    details[index] = detailOf(policyInput, last, details[index]);
  }
  const { relatedObjects, failed } = evaluation;
  const final = await stepTo(reporting, latest(), {
    compliancyDetails: details,
    relatedObjects: relatedObjects.length > 0 ? relatedObjects : undefined,
    lastEvaluatedGeneration: policy.metadata.generation,
    evaluationFailed: failed || undefined,
    pruning:
      !failed && relatedObjects.some(({ tracking }) => tracking === 'Dropped') ? stored.pruning : undefined,
  });
  const policyWide = evaluation.policyWide && !sameJson(details, stored.compliancyDetails);
  let last: StatusStep = { ...final, policyWide };
  if (evaluation.settled) {
    const { conditions, relatedObjects } = evaluation.settled;
    const compliancyDetails = conditions.map(({ last }, index) =>
      detailOf(policyInput, last, details[index]),
    );
    last = {
      ...(await stepTo(reporting, final.status, { compliancyDetails, relatedObjects })),
      passed: last,
    };
  }
  return steps.length > 0 || statusDiffers(last.status, stored) ? [...steps, last] : [];
}

/** The status of a policy that is being deleted, and whose objects are not all gone. */
export async function cleanupStep(
  policyInput: PolicyInput,
  outcome: Outcome,
  changes: PolicyStatus,
): Promise<StatusStep> {
  const stored = policyInput.policy.status ?? {};
  const compliancyDetails = [detailOf(policyInput, outcome, stored.compliancyDetails?.[0])];
  const step = await stepTo(policyInput, stored, { ...changes, compliancyDetails });
  return { ...step, policyWide: !sameJson(compliancyDetails, stored.compliancyDetails) };
}

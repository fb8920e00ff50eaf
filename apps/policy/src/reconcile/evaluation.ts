import type { StaleError } from '@tessera/apply';
import { describe, keyOf } from '@tessera/objects';
import {
  type Enforcement,
  INVALID_SPEC,
  type EvaluationMemory,
  UNKNOWN_KIND,
  evaluate,
  intervalOf,
  statusNames,
  statusSteps,
  withEntry,
} from '@tessera/policy-plan';
import type { Context } from '@tessera/runtime';
import { directReader, exactReader, intervalReader, watchingReader } from '../cluster/readers';
import { type SharedState, allPolicies } from '../shared-state';
import { writesThrough } from '../cluster/writes';
import { reportStep, storedPolicy } from '../status/report';

/** One webhook may refuse the marks of a thousand objects. */
const MAX_MARK_WARNINGS = 3;

/** Evaluates the policy once, and stores the result. Returns whether to try again after a while. */
export async function evaluateAndReport(
  shared: SharedState,
  context: Context<never>,
  memory: EvaluationMemory,
): Promise<boolean> {
  const { host, target, hub, metrics, settings } = shared;
  const policy = storedPolicy(shared, context);
  const key = keyOf(policy.metadata);
  const access = context.on(target);
  const direct = directReader(target);
  let reader = intervalReader(direct, shared.namespaces);
  let home = target === host.cluster ? undefined : directReader(host.cluster);
  const watches = intervalOf(policy, policy.status?.compliant) === 'watch';
  if (watches) {
    reader = watchingReader(reader, access);
    home &&= exactReader(home, context);
  }

  let fenced: StaleError | undefined;
  const writes = writesThrough(access, (error) => (fenced = error));
  const unmarked: string[] = [];
  const enforcement: Enforcement = {
    writes,
    contests: memory.contests,
    contested: (kind) => metrics.conflict(kind),
    markRefused: (object, cause) =>
      unmarked.push(
        `${describe(object)} cannot be marked as made by this policy, which keeps trying: ${cause}`,
      ),
    rivalOf(object) {
      const rival = allPolicies(shared).find(
        (other) => keyOf(other.metadata) !== key && statusNames(other, object),
      );
      return rival && `policy ${keyOf(rival.metadata)}`;
    },
    remember(entry) {
      const stored = storedPolicy(shared, context).status;
      return reportStep(shared, context, {
        status: { ...stored, relatedObjects: withEntry(stored?.relatedObjects, entry) },
      });
    },
  };
  const policyInput = {
    policy,
    cluster: { ...reader, direct, dryRunUpdate: writes.dryRunUpdate },
    home,
    settings,
    now: context.now(),
    draws: memory.draws,
  };

  let hubRetry = false;
  const endTiming = metrics.evaluating(policy);
  try {
    const evaluation = await evaluate({
      ...policyInput,
      resolveHub: hub && (() => hub.resolve(context, policy, watches, () => (hubRetry = true), memory.draws)),
      enforcement,
      dryRuns: memory.dryRuns,
      comparing: (kind, name) => metrics.comparing(policy, kind, name),
      logDiff: ({ kind }, metadata, diff) =>
        context.log.info({ object: describe({ kind, metadata }), diff }, 'the object differs'),
    });
    if (fenced) throw fenced;
    for (const { reason } of evaluation.failures) {
      if (reason === INVALID_SPEC) metrics.userError(policy, 'invalid-template');
      if (reason === UNKNOWN_KIND) metrics.userError(policy, 'no-object-CRD');
    }
    // Only the message comes from the resolved spec: `.Policy` must not show it what the hub's Secrets hold.
    const { customMessage } = (hub?.lastResolved(policy) ?? policy).spec ?? {};
    const spec = policy.spec && { ...policy.spec, ...(customMessage && { customMessage }) };
    const steps = await statusSteps(
      { ...policyInput, policy: { ...policy, spec, status: storedPolicy(shared, context).status } },
      evaluation,
    );
    for (const step of steps) await reportStep(shared, context, step);
    for (const object of evaluation.settled?.objects ?? []) context.accountFor(object);
    for (const message of unmarked.slice(0, MAX_MARK_WARNINGS))
      await context.warnOnce('MarkRefused', message);
    return evaluation.retry || hubRetry;
  } finally {
    endTiming();
  }
}

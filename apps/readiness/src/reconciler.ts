import type { FrontendEnvironment } from '@tessera/frontend-api';
import type { Stored } from '@tessera/objects';
import {
  type Check,
  type ProbeResult,
  type State,
  formatTarget,
  judgeReply,
  readCheck,
  stateAfter,
} from '@tessera/readiness-plan';
import type { ConditionsOf, Context, Outcome, Reconciler } from '@tessera/runtime';
import { declaration, environments } from './declaration';
import type { ProbeMetrics } from './metrics';
import { type Prerequisites, readPrerequisites } from './prerequisites';
import { fetchDocument } from './probe';

type Condition = ConditionsOf<typeof declaration>;

export function wellKnownReconciler(metrics: ProbeMetrics): Reconciler<FrontendEnvironment, Condition> {
  /** Undefined if the environment was edited meanwhile: that edit has queued the next round already. */
  async function probeAll(
    { metadata }: Stored,
    check: Check,
    { targets, expected, ca }: Prerequisites,
    context: Context,
  ): Promise<ProbeResult[] | undefined> {
    const results: ProbeResult[] = [];
    for (const target of targets) {
      const started = performance.now();
      const reply = await fetchDocument({ url: check.url, target, ca, signal: context.signal });
      const current = context.caches.of(environments).get(metadata)?.metadata;
      if (current?.uid !== metadata.uid || current.generation !== metadata.generation) return undefined;
      const result = {
        target: formatTarget(target),
        fault: 'cause' in reply ? reply : judgeReply(reply, check, expected),
      };
      metrics.probed(metadata.name, result, (performance.now() - started) / 1000);
      results.push(result);
    }
    return results;
  }

  function outcome(
    name: string,
    { conditions, degradedInMs = Infinity }: State,
    intervalMs?: number,
  ): Outcome<Condition> {
    const { WellKnownDegraded } = conditions;
    metrics.degraded(name, WellKnownDegraded !== 'kept' && WellKnownDegraded.status === 'True');
    return {
      conditions,
      requeueAfterMs: intervalMs && Math.min(intervalMs * (1 + Math.random() / 10), degradedInMs),
    };
  }

  return {
    ...declaration,
    // A round spends its time waiting, and a server that hangs must not hold up another environment's.
    concurrency: 1000,
    forget: (name) => metrics.forget(name),
    async reconcile(environment, context) {
      const {
        metadata: { name },
        spec,
      } = environment;
      if (!spec?.wellKnown) {
        metrics.forget(name);
        return {
          conditions: {
            WellKnownAvailable: 'withdrawn',
            WellKnownProgressing: 'withdrawn',
            WellKnownDegraded: 'withdrawn',
          },
        };
      }
      const check = readCheck(spec.sso, spec.wellKnown);
      if ('invalid' in check)
        return outcome(
          name,
          stateAfter({ reason: 'InvalidSpec', message: check.invalid }, environment, 0, context.now()),
        );

      const prerequisites = await readPrerequisites(spec.wellKnown, check, context);
      const round =
        'reason' in prerequisites
          ? prerequisites
          : await probeAll(environment, check, prerequisites, context);
      if (!round) return { untouched: true };
      return outcome(
        name,
        stateAfter(round, environment, check.degradedAfterMs, context.now()),
        check.intervalMs,
      );
    },
  };
}

import {
  type FrontendEnvironment,
  type S3Result,
  admit,
  callsForPush,
  environmentOf,
  gatherS3,
  isUndecided,
  pendingReasons,
  releaseSettings,
} from '@tessera/frontend-api';
import {
  type CachedFrontend,
  type JobRecords,
  type JobsPlan,
  findingsAfter,
  gatherJobs,
  planJobs,
  recordsAfter,
} from '@tessera/jobs-plan';
import { type Change, type Stored, conditionOf, currentCondition, sameJson } from '@tessera/objects';
import {
  type ConditionsOf,
  type Context,
  type FinalReport,
  type Reconciler,
  type Requeue,
  gather,
} from '@tessera/runtime';
import { declaration } from './declaration';
import { Recollections } from './recollections';

type Owned = ConditionsOf<typeof declaration>;

/** A Job that is replaced, or that ends, within this time costs one status write instead of several. */
const PENDING_MS = 1000;

export function jobsReconciler(ownS3: S3Result): Reconciler<CachedFrontend, Owned> {
  const recollections = new Recollections();
  return {
    ...declaration,
    watches: [...(declaration.watches ?? []), recollections.watch],
    forget: (key) => recollections.forget(key),
    async reconcile(frontend, context) {
      const environment = environmentOf(context.caches, frontend);
      // workloads reports why a Frontend is not admitted.
      const admission = admit(frontend, environment);
      if (frontend.spec?.disabled || !environment || isUndecided(admission)) return { untouched: true };

      const inputs =
        admission.admitted &&
        (await gather(context, (read) => ({
          ...gatherJobs(read, recollections.withLatestRecords(frontend), environment),
          s3: callsForPush(frontend, environment)
            ? gatherS3(read, ownS3, frontend.metadata.namespace)
            : ownS3,
        })));
      const plan: JobsPlan = inputs
        ? planJobs({ ...inputs, lastSeen: recollections.lastSeen(frontend), now: context.now() })
        : { steps: [] };
      const changes = await context.applyPlan(plan.steps);
      const records = recordsAfter(plan, changes);
      recollections.remember(frontend, records);

      const report = await reportOf(plan, changes, frontend, context);
      const urgent = mustBeRecorded(frontend, environment, records) || opensGate(frontend, environment, plan);
      return { ...report, status: { jobs: records }, ...(urgent && { provisionalMs: undefined }) };
    },
  };
}

/** ingress-config publishes a held release on this fact. */
function opensGate(
  frontend: CachedFrontend,
  environment: FrontendEnvironment,
  { findings }: JobsPlan,
): boolean {
  const isNews = currentCondition(frontend, 'AssetsPushed')?.reason !== 'Completed';
  return (
    Boolean(releaseSettings(environment)?.gated) && isNews && findings?.AssetsPushed.reason === 'Completed'
  );
}

/** Where Jobs are cleaned up, the record may soon be all that a restart finds. */
function mustBeRecorded(
  { status }: CachedFrontend,
  { spec }: FrontendEnvironment,
  records: JobRecords | undefined,
): boolean {
  const expires = [records, status?.jobs].some((both) => both?.push?.expiresAt ?? both?.purge?.expiresAt);
  return (expires || spec?.rerunDeletedJobs === false) && !sameJson(records, status?.jobs);
}

async function reportOf(
  { findings: planned, warning, portWarning, replanAt }: JobsPlan,
  changes: readonly Change[],
  frontend: Stored<CachedFrontend>,
  context: Context<Owned>,
): Promise<FinalReport<Owned> & Requeue> {
  const findings = findingsAfter(frontend, planned, changes);
  if (!findings) return { conditions: { AssetsPushed: 'withdrawn', CachePurged: 'withdrawn' } };

  const said = conditionOf(frontend, 'AssetsPushed')?.message;
  for (const one of [warning, portWarning]) {
    if (one && !said?.includes(one.message)) await context.warnOnce(one.reason, one.message);
  }
  const unmet = Object.values(findings).filter(({ status }) => status !== 'True');
  const passing = unmet.length > 0 && unmet.every(({ reason = '' }) => pendingReasons.includes(reason));
  return {
    conditions: findings,
    provisionalMs: passing ? PENDING_MS : undefined,
    requeueAfterMs: replanAt && replanAt.getTime() - context.now().getTime(),
  };
}

import {
  type Frontend,
  type FrontendEnvironment,
  type S3Result,
  admit,
  callsForPurge,
  pendingReasons,
} from '@tessera/frontend-api';
import { type JobsPlan, akamaiSecretName, findingsAfter, planJobs } from '@tessera/jobs-plan';
import { byOwnerUid } from '@tessera/kube';
import { type Secret, Secrets, type Stored, conditionOf } from '@tessera/objects';
import type { ConditionsOf, Context, Outcome, Reconciler } from '@tessera/runtime';
import { declaration, environments, jobs } from './declaration';

type Owned = ConditionsOf<typeof declaration>;

/** A Job that is replaced, or that ends, within this time costs one status write instead of several. */
const PENDING_MS = 1000;

export function jobsReconciler(s3: S3Result): Reconciler<Frontend, Owned> {
  return {
    ...declaration,
    async reconcile(frontend, context) {
      // workloads reports a missing environment, and a namespace that is not allowed.
      const environment = context.caches.of(environments).get({ name: frontend.spec?.envName ?? '' });
      if (frontend.spec?.disabled || !environment) return { untouched: true };
      if (!admit(frontend, environment).admitted) return carryOut({ steps: [] }, frontend, context);

      const plan = planJobs({
        frontend,
        environment,
        s3,
        akamaiSecret: await followAkamaiSecret(frontend, environment, context),
        jobs: context.caches.of(jobs).by(byOwnerUid, frontend.metadata.uid),
        now: context.now(),
      });
      return carryOut(plan, frontend, context);
    },
  };
}

/** One watch serves every Secret of this name, however many namespaces have Frontends. */
async function followAkamaiSecret(
  frontend: Frontend,
  environment: FrontendEnvironment,
  context: Context<Owned>,
): Promise<Secret | undefined> {
  if (!callsForPurge(frontend, environment)) return undefined;
  const wanted = akamaiSecretName(frontend, environment);
  return (await context.follow({ kind: Secrets, name: wanted.name })).get(wanted);
}

async function carryOut(
  { steps, findings: planned, warning, replanAt }: JobsPlan,
  frontend: Stored<Frontend>,
  context: Context<Owned>,
): Promise<Outcome<Owned>> {
  const findings = findingsAfter(frontend, planned, await context.applyPlan(steps));
  if (!findings) return { conditions: { AssetsPushed: 'withdrawn', CachePurged: 'withdrawn' } };

  if (warning && !conditionOf(frontend, 'AssetsPushed')?.message?.includes(warning.message)) {
    await context.warnOnce(warning.reason, warning.message);
  }
  const unmet = Object.values(findings).filter(({ status }) => status !== 'True');
  const passing = unmet.length > 0 && unmet.every(({ reason = '' }) => pendingReasons.includes(reason));
  return {
    conditions: findings,
    provisionalMs: passing ? PENDING_MS : undefined,
    requeueAfterMs: replanAt && replanAt.getTime() - context.now().getTime(),
  };
}

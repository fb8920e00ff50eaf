import { type Announcement, ReleaseFailed, RolloutCompleted, announce } from '@tessera/events';
import {
  type FrontendEnvironment,
  Frontends,
  type TrimmedFrontend,
  callsForPurge,
  frontendConditions,
  frontendFinalizer,
  releaseSettings,
  rolloutFailedReason,
} from '@tessera/frontend-api';
import { type Stored, conditionOf, currentCondition, isFailed, keyOf } from '@tessera/objects';
import {
  type ConditionsOf,
  type Context,
  type Outcome,
  type Reconciler,
  declare,
  gather,
  intentChanged,
} from '@tessera/runtime';
import {
  ServiceMonitors,
  type Summary,
  afterPlan,
  deadlineOf,
  deployments,
  finalizerFindings,
  followedKinds,
  gatherFrontend,
  gatherPods,
  monitors,
  planFrontend,
  sharedMonitorOwner,
  stallOf,
  summarize,
} from '@tessera/workloads-plan';
import { frontendWatches } from './frontend-watches';
import type { FrontendMetrics } from './metrics';
import { frontends, services } from './sources';
import { predecessorsPart } from './takeover';

export const frontendDeclaration = declare({
  name: 'frontend',
  for: frontends,
  changed: intentChanged,
  conditions: frontendConditions.workloads,
  statusFields: ['ready', 'deployments', 'observedGeneration', 'rollout'],
  finalizer: frontendFinalizer,
  outline: () => ({}),
  owns: [
    { source: deployments, split: 'byLabel' },
    { source: services, split: 'byLabel' },
    // In the shared namespace, a Frontend reads those of its namesakes.
    { source: monitors, ownerKey: sharedMonitorOwner, split: 'byOutline' },
  ],
  watches: frontendWatches,
  follows: followedKinds,
  publishes: [RolloutCompleted, ReleaseFailed],
  announces: factsOf,
});

function factsOf(frontend: TrimmedFrontend): Announcement[] {
  const { rollout, release } = frontend.status ?? {};
  const { reason, message = '' } = currentCondition(frontend, 'Ready') ?? {};
  const failed = release && reason === rolloutFailedReason;
  return [
    ...(rollout?.image ? [announce(RolloutCompleted, { image: rollout.image })] : []),
    ...(failed ? [announce(ReleaseFailed, { image: frontend.spec?.image ?? '', message })] : []),
  ];
}

type Conditions = ConditionsOf<typeof frontendDeclaration>;

/** How long a status other than Ready may pass unwritten. Most are over sooner, which saves the write. */
const PROVISIONAL_MS = { failed: 1000, pending: 2000, first: 5000 };
/** A timer cannot be set much further ahead than three weeks. */
const LONGEST_WAIT_MS = 3_600_000;

export function frontendReconciler(metrics: FrontendMetrics): Reconciler<TrimmedFrontend, Conditions> {
  return {
    ...frontendDeclaration,
    holdFinalizer: ({ spec }) => (spec?.disabled ? 'leave' : 'add'),
    reconcile: (frontend, context) => reconcile(frontend, context, metrics),
    finalize: deleteSharedMonitors,
    finalizerRefused: ({ message }) => ({
      conditions: { FrontendsReady: 'kept', ...finalizerFindings(message) },
      provisionalMs: PROVISIONAL_MS.failed,
    }),
    forget: (key) => metrics.forget(key),
  };
}

async function reconcile(
  frontend: Stored<TrimmedFrontend>,
  context: Context<Conditions>,
  metrics: FrontendMetrics,
): Promise<Outcome<Conditions>> {
  const succeeded = metrics.begin(frontend);
  if (frontend.spec?.disabled) {
    metrics.noteRelease(frontend);
    return { untouched: true };
  }
  if (frontend.metadata.managedFields?.some(predecessorsPart))
    await context.writer.takeOver(Frontends, frontend, predecessorsPart);

  const { environment, live } = await gather(context, (read) => gatherFrontend(read, frontend));
  const { steps, failure } = planFrontend(frontend, environment, live);
  const changes = steps ? await context.applyPlan(steps) : [];
  const failures = [...(failure ? [failure] : []), ...changes.filter(isFailed)];
  if (failures.length === 0) succeeded();

  const now = context.now();
  const progress = { frontend, environment, now, ...afterPlan(live.deployment, changes) };
  const pods =
    stallOf(progress) === 'rollout' ? await gather(context, (read) => gatherPods(read, frontend)) : [];
  const summary = summarize({ ...progress, failures, pods });
  metrics.noteRelease(frontend, releaseSettings(environment) && summary.releaseFailed);
  const { conditions, status } = summary;
  const remainingMs = (deadlineOf(progress) ?? 0) - now.getTime();
  const urgent = environment && isAwaited(frontend, environment, status.rollout?.image);
  return {
    conditions,
    status,
    provisionalMs: urgent ? 0 : provisionalMs(frontend, summary),
    requeueAfterMs: remainingMs > 0 ? Math.min(remainingMs, LONGEST_WAIT_MS) : undefined,
  };
}

/** jobs starts the purge on the served image, and ingress-config opens the gate, so it must be neither late nor stale. */
function isAwaited(
  frontend: TrimmedFrontend,
  environment: FrontendEnvironment,
  image: string | undefined,
): boolean {
  const { rollout, release, observedGeneration } = frontend.status ?? {};
  const moved = image !== rollout?.image;
  if (moved && callsForPurge(frontend, environment)) return true;
  if (!image || !releaseSettings(environment)?.gated) return false;
  const isKnownGood = release?.outcome === 'Good' && release.image === image;
  return !isKnownGood && (moved || observedGeneration !== frontend.metadata.generation);
}

function provisionalMs(frontend: TrimmedFrontend, { conditions, pending }: Summary): number {
  if (conditions.Ready.status === 'True') return 0;
  if (!pending) return PROVISIONAL_MS.failed;
  return conditionOf(frontend, 'Ready') ? PROVISIONAL_MS.pending : PROVISIONAL_MS.first;
}

/** The garbage collector takes everything else, and honours `--cascade=orphan` in doing so. */
async function deleteSharedMonitors(
  frontend: Stored<TrimmedFrontend>,
  context: Context<Conditions>,
): Promise<'done'> {
  const shared = context.caches.of(monitors).by(sharedMonitorOwner, keyOf(frontend.metadata));
  if (shared.length > 0 && !(await context.definitionIsGoing(Frontends))) {
    for (const monitor of shared) await context.writer.delete(ServiceMonitors, monitor);
  }
  return 'done';
}

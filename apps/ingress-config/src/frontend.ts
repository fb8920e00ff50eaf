// Each Frontend's Ingress or HTTPRoute, and ingress-config's three conditions on it.
import { ReleasePublished } from '@tessera/events';
import {
  ControllerRevisions,
  admit,
  byEnvironment,
  environmentOf,
  environments,
  frontendConditions,
  isUndecided,
  revisions,
  serviceName,
} from '@tessera/frontend-api';
import {
  type CachedFrontend,
  admissionReasons,
  frontends,
  gatherRoute,
  httpRoutes,
  ingresses,
  planRoute,
  routeFinding,
  withHeldPaths,
} from '@tessera/ingress-config-plan';
import {
  type Finding,
  type ObjectName,
  type Step,
  byOwnerUid,
  conditionOf,
  currentCondition,
  keyOf,
  sameJson,
} from '@tessera/objects';
import {
  type Caches,
  type ConditionsOf,
  type Reconciler,
  declare,
  intentChanged,
  watch,
} from '@tessera/runtime';
import type { Publications } from './publications';
import { announceRelease, planRelease, proofWatches, releaseReport } from './releases';
import { services } from './sources';

/** Longer than a publication takes, so that a new Frontend's status is written once. */
const PUBLICATION_MS = 5000;
/** A Gateway has usually answered by then, so an edit does not make the condition flicker. */
const ACCEPTANCE_MS = 2000;

function byForeignService(frontend: CachedFrontend): string {
  return keyOf({
    namespace: frontend.metadata.namespace,
    name: frontend.spec?.service || serviceName(frontend),
  });
}

const keysOf = (objects: CachedFrontend[]): string[] => objects.map(({ metadata }) => keyOf(metadata));

export const frontendDeclaration = declare({
  name: 'frontend',
  for: frontends,
  changed: (before, after) =>
    intentChanged(before, after) ||
    before.status?.environment !== after.status?.environment ||
    !sameJson(before.status?.release, after.status?.release) ||
    frontendConditions.ingressConfig.some(
      (type) => !sameJson(conditionOf(before, type), conditionOf(after, type)),
    ),
  ignoresFinalizers: true,
  conditions: frontendConditions.ingressConfig,
  statusFields: ['environment', 'release'],
  publishes: [ReleasePublished],
  announces: announceRelease,
  shardBy: ({ spec }) => spec?.envName ?? '',
  outline: ({ spec, status }) => ({
    spec: { envName: spec?.envName },
    status: { environment: status?.environment },
  }),
  alsoReadBy: ({ status }) => status?.environment,
  // A Frontend can move to another environment, and so to another replica, which a label would not follow.
  owns: [ingresses, httpRoutes, revisions].map((source) => ({ source, split: 'byOutline' })),
  watches: [
    ...proofWatches,
    watch({
      source: environments,
      changed: intentChanged,
      keys: ({ metadata }, caches) => keysOf(caches.of(frontends).by(byEnvironment, metadata.name)),
    }),
    watch({
      source: services,
      changed: () => false,
      keys: ({ metadata }, caches) => keysOf(caches.of(frontends).by(byForeignService, keyOf(metadata))),
    }),
  ],
});

export function frontendReconciler(
  publications: Publications,
): Reconciler<CachedFrontend, ConditionsOf<typeof frontendDeclaration>> {
  return {
    ...frontendDeclaration,
    async reconcile(frontend, context) {
      const environment = environmentOf(context.caches, frontend);
      const admission = admit(frontend, environment);
      const { history, hold, verdict } = planRelease(frontend, admission, publications, context);
      if (frontend.spec?.disabled) {
        // Its entries are still published, so its history has to follow them.
        if (history) await context.applyPlan([...history.steps, ...keepRoutes(frontend, context.caches)]);
        return { untouched: true };
      }

      const plan = planRoute(
        withHeldPaths(frontend, hold),
        environment,
        gatherRoute(context.caches, frontend),
      );
      const changes = await context.applyPlan([...(history?.steps ?? []), ...plan.steps]);
      const IngressReady = routeFinding(
        plan,
        changes.filter(({ kind }) => kind !== ControllerRevisions),
      );
      if (!admission.admitted) {
        const ConfigPublished = { ...IngressReady, warn: false };
        return {
          conditions: { IngressReady, IngressBackendReady: 'withdrawn', ConfigPublished },
          ...(!isUndecided(admission) && { status: {} }),
        };
      }

      const { namespace } = frontend.metadata;
      const backend =
        plan.foreignService === undefined ? undefined : { namespace, name: plan.foreignService };
      const routed = { IngressReady, IngressBackendReady: backendFinding(backend, context.caches) };
      const joined = admission.environment.metadata.name;
      if (verdict) {
        const { finding, release, provisionalMs } = releaseReport(frontend, verdict, history, changes);
        return {
          conditions: { ...routed, ConfigPublished: finding },
          status: { environment: joined, release },
          provisionalMs: plan.gateway && IngressReady.reason === 'Waiting' ? ACCEPTANCE_MS : provisionalMs,
        };
      }
      const status = { environment: joined, release: frontend.status?.release };
      return {
        conditions: { ...routed, ConfigPublished: untilPublished(frontend) },
        status,
        provisionalMs: PUBLICATION_MS,
      };
    },
  };
}

/** Only those that it owns: a paused Frontend takes nothing back. */
function keepRoutes({ metadata: { uid = '' } }: CachedFrontend, caches: Caches): Step[] {
  return [ingresses, httpRoutes].flatMap((source) =>
    caches
      .of(source)
      .by(byOwnerUid, uid)
      .map(({ metadata }): Step => ({ action: 'keep', kind: source.kind, name: metadata })),
  );
}

function backendFinding(backend: ObjectName | undefined, caches: Caches): Finding {
  if (!backend || caches.of(services).get(backend)) return { status: 'True', reason: 'NoError' };
  const message = `No container is run for this Frontend, and Service ${keyOf(backend)} does not exist. Create it, or name another in spec.service.`;
  return { status: 'False', reason: 'ServiceNotFound', message, warn: true };
}

/** What an earlier process found for this generation stands until this one has planned the environment. */
function untilPublished(frontend: CachedFrontend): Finding | 'kept' {
  const stored = currentCondition(frontend, 'ConfigPublished');
  if (stored && !admissionReasons.includes(stored.reason ?? '')) return 'kept';
  return { status: 'False', reason: 'Waiting', message: "Waiting for the environment's ConfigMaps" };
}

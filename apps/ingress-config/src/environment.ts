// Each environment's ConfigMaps, planned once for all its members, and its proxy's Ingress.
import { ConfigPublished, announce } from '@tessera/events';
import {
  type FrontendEnvironment,
  Frontends,
  byEnvironment,
  byPresentOrLastEnvironment,
  environmentConditions,
  environments,
  namespaces,
  proxyName,
} from '@tessera/frontend-api';
import {
  type CachedFrontend,
  type ConfigPlan,
  configMaps,
  configOutcome,
  frontends,
  gatherConfigMaps,
  gatherGate,
  planConfig,
  planConfigMaps,
  planProxyIngress,
} from '@tessera/ingress-config-plan';
import { byNamespace } from '@tessera/kube';
import { type KubeObject, conditionOf, isTerminating, sameJson } from '@tessera/objects';
import {
  type ConditionsOf,
  type Debounce,
  type Reconciler,
  declare,
  intentChanged,
  watch,
} from '@tessera/runtime';
import { Arrivals } from './arrivals';
import type { Publications } from './publications';
import { historyWatch } from './releases';
import { proxyIngresses } from './sources';

/** A lone edit is published almost at once, and a burst of edits about once a second however long it lasts. */
const debounce: Debounce = { waitMs: 100, maxWaitMs: 1000 };

function byNamespaceUsed(environment: FrontendEnvironment): string[] {
  return [proxyName(environment).namespace, ...(environment.spec?.targetNamespaces ?? [])];
}

const ownStatusOf = (environment: FrontendEnvironment): unknown => [
  environment.status?.config,
  conditionOf(environment, 'ConfigPublished'),
];
const deletionBegan = (before: KubeObject, after: KubeObject): boolean =>
  isTerminating(before) !== isTerminating(after);

const movedOn = ({ status: before }: CachedFrontend, { status: after }: CachedFrontend): boolean =>
  before?.environment !== undefined && before.environment !== after?.environment;

export const environmentDeclaration = declare({
  name: 'environment',
  for: environments,
  changed: intentChanged,
  conditions: environmentConditions.ingressConfig,
  statusFields: ['config'],
  publishes: [ConfigPublished],
  announces: ({ status: { config } = {} }) =>
    config?.hash ? [announce(ConfigPublished, { hash: config.hash }, config.namespaces)] : [],
  owns: [{ source: configMaps, debounce, split: 'byLabel' }, { source: proxyIngresses }],
  watches: [
    historyWatch,
    watch({
      source: frontends,
      changed: (before, after) =>
        before.metadata.generation !== after.metadata.generation ||
        deletionBegan(before, after) ||
        movedOn(before, after),
      keys: byPresentOrLastEnvironment,
      debounce,
    }),
    watch({
      source: namespaces,
      changed: deletionBegan,
      keys: ({ metadata: { name } }, caches) => [
        ...caches
          .of(environments)
          .by(byNamespaceUsed, name)
          .map(({ metadata }) => metadata.name),
        ...caches.of(frontends).by(byNamespace, name).flatMap(byEnvironment),
      ],
      debounce,
    }),
    watch({
      source: environments,
      changed: (before, after) => !sameJson(ownStatusOf(before), ownStatusOf(after)),
      keys: ({ metadata }) => [metadata.name],
      debounce,
    }),
  ],
});

export function environmentReconciler(
  publications: Publications,
  wakeFrontend: (key: string) => void,
): Reconciler<FrontendEnvironment, ConditionsOf<typeof environmentDeclaration>> {
  const arrivals = new Arrivals();
  const mayHaveLostMembers = (
    environment: FrontendEnvironment,
    { members, documents }: ConfigPlan,
  ): boolean => {
    const stored = environment.status?.config;
    return (
      publications.hasLost(environment, members) ??
      (stored?.frontends !== members.length || stored.hash !== documents?.hash)
    );
  };

  return {
    ...environmentDeclaration,
    forget(name) {
      publications.forget(name);
      arrivals.forget(name);
    },
    async reconcile(environment, context) {
      const { caches } = context;
      const gate = gatherGate(caches, environment, publications.baselinesOf(environment));
      const requeueAfterMs = arrivals.waitMs(environment, gate.frontends);
      if (requeueAfterMs > 0) return { untouched: true, requeueAfterMs };

      const plan = planConfig(environment, gate.frontends);
      // Deleting the CRD deletes every Frontend, and the site would go blank. Asked after the cache was read,
      // the server's "no" vouches for every deletion in it.
      if (mayHaveLostMembers(environment, plan) && (await context.definitionIsGoing(Frontends))) {
        context.log.warn('the Frontend CRD is being deleted, so the ConfigMaps stay as they are');
        return { untouched: true };
      }

      const seen = gatherConfigMaps(caches, environment);
      const maps = planConfigMaps(environment, plan, seen);
      const proxy = planProxyIngress(environment, seen.hasNamespace);
      const outcome = configOutcome(environment, {
        plan,
        holds: gate.holds,
        namespaces: maps.namespaces,
        warnings: [...maps.warnings, ...proxy.warnings],
        changes: await context.applyPlan([...maps.steps, ...proxy.steps]),
      });
      for (const key of publications.record(environment, outcome, gate)) wakeFrontend(key);

      const { finding, config } = outcome;
      const conditions = { ConfigPublished: finding };
      return config ? { conditions, status: { config } } : { conditions };
    },
  };
}

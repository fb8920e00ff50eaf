import { ConditionChanged, ObjectPruned, PruneSkipped, announce } from '@tessera/events';
import type { Index, Source } from '@tessera/kube';
import { type KubeObject, keyOf, resourceName, sameJson } from '@tessera/objects';
import {
  ALLOW_PRUNE,
  ConfigurationPolicies,
  DISABLE_TEMPLATES,
  ENCRYPTION_IV,
  PRUNE_FINALIZER,
  type Policy,
  UNINSTALLING,
  statusSchema,
  targetsAreKnown,
} from '@tessera/policy-plan';
import { type Caches, type Declaration, declare, watch } from '@tessera/runtime';
import { outlineOf } from './outline';

/** What one process watches. It depends on the flags. */
export interface Sources {
  /** One for each watched namespace, or one for them all. */
  policies: Source<Policy>[];
  /** The controller's own Deployment. */
  deployment: Source;
  /** Every CRD, or in hosted mode only that of policies. */
  definitions: Source;
}

const CONTROLLER = 'configuration-policy-controller';
const CONDITION_STATUS = {
  Compliant: 'True',
  NonCompliant: 'False',
  Pending: 'Unknown',
  Terminating: 'Unknown',
};
const byPruneState: Index<Policy> = ({ status }) => status?.pruning?.state;

export function isUninstalling(deployment: KubeObject | undefined): boolean {
  return !['', 'false'].includes(deployment?.metadata.annotations?.[UNINSTALLING] ?? '');
}

function needsLook(before: Policy, after: Policy): boolean {
  const intentOf = ({ metadata: { generation, annotations = {} } }: Policy) => [
    generation,
    ...[DISABLE_TEMPLATES, ENCRYPTION_IV, UNINSTALLING, ALLOW_PRUNE].map((key) => annotations[key]),
  ];
  const wasCleared = before.status?.compliant !== undefined && after.status?.compliant === undefined;
  return wasCleared || !sameJson(intentOf(before), intentOf(after));
}

export function declarationFor(policies: Source<Policy>, sources: Sources): Declaration<Policy, never> {
  const keysOf = (found: Policy[]) => found.map(({ metadata }) => keyOf(metadata));
  const everyPolicy = (caches: Caches) => keysOf(caches.of(policies).list());
  return declare({
    name: policies === sources.policies[0] ? CONTROLLER : `${CONTROLLER}-${policies.namespace}`,
    for: policies,
    changed: needsLook,
    outline: outlineOf,
    conditions: [],
    statusFields: Object.keys(statusSchema.shape),
    finalizer: PRUNE_FINALIZER,
    publishes: [ObjectPruned, PruneSkipped, ConditionChanged],
    announces: ({ status: { compliant } = {} }) =>
      compliant
        ? [
            announce(ConditionChanged, {
              type: 'Compliant',
              status: CONDITION_STATUS[compliant],
              reason: compliant,
            }),
          ]
        : [],
    watches: [
      watch({
        source: sources.deployment,
        changed: (before, after) => isUninstalling(before) !== isUninstalling(after),
        keys: (deployment, caches) => (isUninstalling(deployment) ? everyPolicy(caches) : []),
      }),
      watch({
        source: sources.definitions,
        changed: (before, after) => before.metadata.deletionTimestamp !== after.metadata.deletionTimestamp,
        keys: ({ metadata }, caches) =>
          metadata.name === resourceName(ConfigurationPolicies) ? everyPolicy(caches) : [],
      }),
      ...sources.policies.map((source) =>
        watch({
          source,
          changed: (before, after) => targetsAreKnown(before) !== targetsAreKnown(after),
          keys: (_other, caches) => keysOf(caches.of(policies).by(byPruneState, 'Waiting')),
          debounce: { waitMs: 100, maxWaitMs: 5000 },
        }),
      ),
    ],
  });
}

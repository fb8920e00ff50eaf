import { AssetsPushed, RolloutCompleted, announce } from '@tessera/events';
import {
  type Frontend,
  Frontends,
  byEnvironment,
  environments,
  frontendConditions,
  frontendLabel,
  rerunAnnotation,
  withoutContributions,
  withoutStrangersNotes,
} from '@tessera/frontend-api';
import { type CachedFrontend, followedKinds, jobs } from '@tessera/jobs-plan';
import {
  type KubeObject,
  Secrets,
  type Stored,
  conditionOf,
  conditionsOf,
  hasLabel,
  keyOf,
  metadataOf,
  sameJson,
  trimmed,
} from '@tessera/objects';
import { declare, intentChanged, managerOf, watch } from '@tessera/runtime';

export const frontends = trimmed({ kind: Frontends }, withoutUnreadParts);
/** Drift shows in managedFields, so no credential has to be read back. */
const jobSecrets = metadataOf({
  kind: Secrets,
  labels: hasLabel(frontendLabel),
  trim: withoutStrangersNotes,
});

export const environmentWatch = watch({
  source: environments,
  changed: intentChanged,
  keys: ({ metadata }, caches) =>
    caches
      .of(frontends)
      .by(byEnvironment, metadata.name)
      .map((member) => keyOf(member.metadata)),
});

/** How workloads says that the new pods serve. Deployments are its own business. */
const rolloutWatch = watch({
  source: frontends,
  event: RolloutCompleted,
  changed: (before, after) => after.status?.rollout?.image !== before.status?.rollout?.image,
  keys: ({ metadata }) => [keyOf(metadata)],
});

export const declaration = declare({
  name: 'jobs',
  for: frontends,
  changed: (before, after) =>
    intentChanged(before, after) || rerunOf(before) !== rerunOf(after) || ownStatusChanged(before, after),
  ignoresFinalizers: true,
  conditions: frontendConditions.jobs,
  statusFields: ['jobs'],
  outline: () => ({}),
  owns: [
    {
      source: jobs,
      split: 'byLabel',
      changed: (before, after) => !sameJson(outcomeOf(before), outcomeOf(after)),
    },
    { source: jobSecrets, split: 'byLabel' },
  ],
  watches: [environmentWatch, rolloutWatch],
  follows: followedKinds,
  publishes: [AssetsPushed],
  announces({ status }) {
    const { state, image } = status?.jobs?.push ?? {};
    return state === 'Completed' && image ? [announce(AssetsPushed, { image })] : [];
  },
});

function rerunOf({ metadata }: CachedFrontend): string | undefined {
  return metadata.annotations?.[rerunAnnotation];
}

function ownStatusChanged(before: CachedFrontend, after: CachedFrontend): boolean {
  return (
    !sameJson(before.status?.jobs, after.status?.jobs) ||
    frontendConditions.jobs.some((type) => !sameJson(conditionOf(before, type), conditionOf(after, type)))
  );
}

/** All that matters of a Job: its count of pods changes often, and decides nothing. */
function outcomeOf(job: KubeObject): unknown {
  const { generation, annotations, ownerReferences } = job.metadata;
  return [generation, annotations, ownerReferences, conditionsOf(job)];
}

function withoutUnreadParts(frontend: Stored<Frontend>): Stored<CachedFrontend> {
  const { metadata } = frontend;
  const ours = metadata.managedFields?.filter(({ manager }) => manager === managerOf({ name: 'jobs' }));
  const kept: Stored<CachedFrontend> = withoutContributions({
    ...frontend,
    metadata: { ...metadata, managedFields: ours },
  });
  const rerun = rerunOf(frontend);
  if (rerun) kept.metadata.annotations = { [rerunAnnotation]: rerun };
  return kept;
}

import type { V1PolicyRule } from '@kubernetes/client-node';
import { environmentOf, trimmedOfNotes } from '@tessera/frontend-api';
import {
  type CachedFrontend,
  akamaiSecretName,
  mountedConfigMaps,
  mountedSecrets,
  predecessorConfigMaps,
  predecessorSecret,
} from '@tessera/jobs-plan';
import { byNamespace } from '@tessera/kube';
import {
  ConfigMaps,
  Jobs,
  Secrets,
  describe,
  isOwnedBy,
  isTerminating,
  keyOf,
  metadataOf,
} from '@tessera/objects';
import { type Reconciler, intentChanged, watch } from '@tessera/runtime';
import { environmentWatch, frontends } from './declaration';

const leftovers = [
  ...predecessorConfigMaps.map((name) => ({ kind: ConfigMaps, name, mountedBy: mountedConfigMaps })),
  { kind: Secrets, name: predecessorSecret, mountedBy: mountedSecrets },
].map(({ kind, name, mountedBy }) => ({
  source: { ...trimmedOfNotes(metadataOf({ kind })), name },
  mountedBy,
}));

export const leftoversRule: V1PolicyRule = {
  apiGroups: [ConfigMaps.group],
  resources: [ConfigMaps.plural],
  resourceNames: [...predecessorConfigMaps],
  verbs: ['delete'],
};

/**
 * Deletes the ConfigMaps and the Secret that frontend-operator made for its Jobs. The Jobs of the whole namespace
 * share each, so it cannot be pruned by one Frontend's plan.
 */
export const leftoversReconciler: Reconciler<CachedFrontend, never> = {
  name: 'upstream-leftovers',
  for: frontends,
  changed: intentChanged,
  ignoresFinalizers: true,
  conditions: [],
  watches: [
    environmentWatch,
    ...leftovers.map(({ source }) =>
      watch({
        source,
        keys: ({ metadata: { namespace = '' } }, caches) =>
          caches
            .of(frontends)
            .by(byNamespace, namespace)
            .map(({ metadata }) => keyOf(metadata)),
      }),
    ),
  ],
  follows: [Jobs],

  async reconcile(frontend, context) {
    const { caches, writer } = context;
    const { namespace } = frontend.metadata;
    const environment = environmentOf(caches, frontend);
    if (frontend.spec?.disabled || !environment) return { untouched: true };

    for (const { source, mountedBy } of leftovers) {
      const leftover = caches.of(source).get({ namespace, name: source.name });
      if (!leftover || isTerminating(leftover)) continue;
      const isSecret = source.kind.kind === Secrets.kind;
      if (isSecret && akamaiSecretName(frontend, environment).name === source.name) continue;
      if (!isOwnedBy(leftover, frontend) && !(isSecret && isOwnedBy(leftover, environment))) continue;
      const jobs = (await context.follow(trimmedOfNotes({ kind: Jobs, namespace }))).list();
      if (jobs.some((job) => mountedBy(job).includes(source.name))) continue;
      if (await writer.delete(source.kind, leftover))
        context.log.info({ object: describe(leftover), action: 'deleted' }, 'applied');
    }
    return { untouched: true };
  },
};

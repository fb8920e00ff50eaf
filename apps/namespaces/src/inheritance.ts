import { type Config, childBody, instanceBody, namespaceClaim, parentOf } from '@tessera/namespaces-plan';
import { type Namespace, Namespaces } from '@tessera/objects';
import { type Reconciler, declare, intentChanged, watch } from '@tessera/runtime';
import type { Applier } from './applier';
import { reportRefusal } from './refusal';
import { ancestors, cachedLineage, dependantsOf, namespaces, subNamespaces } from './sources';

export const inheritanceDeclaration = declare({
  name: 'namespace',
  for: namespaces,
  conditions: [],
  watches: [
    ancestors,
    watch({ source: namespaces, keys: ({ metadata }, caches) => dependantsOf(metadata.name, caches) }),
    watch({ source: subNamespaces, changed: intentChanged, keys: ({ metadata }) => [metadata.name] }),
  ],
});

/** Keeps the labels and annotations of each namespace that has a source. */
export function inheritanceReconciler(config: Config, applier: Applier): Reconciler<Namespace, never> {
  return {
    ...inheritanceDeclaration,
    async reconcile(namespace, context) {
      const lineage = cachedLineage(namespace, context.caches);
      if (lineage.state === 'held' && lineage.warning)
        await context.warnOnce(lineage.warning.reason, lineage.warning.message);
      if (lineage.state !== 'inherits') return { untouched: true };

      const { name } = namespace.metadata;
      const parent = parentOf(namespace);
      const spec = parent
        ? context.caches.of(subNamespaces).get({ namespace: parent, name })?.spec
        : undefined;
      const body = parent
        ? childBody(config, name, lineage.source, spec)
        : instanceBody(config, name, lineage.source);
      const claim = namespaceClaim(config, namespace, context.writer.manager);
      try {
        return { untouched: true, ...(await applier.apply(Namespaces, namespace, body, claim, context)) };
      } catch (error) {
        await reportRefusal(error, 'apply the inherited labels and annotations', context);
        return { untouched: true, retry: true };
      }
    },
    forget: (name) => applier.forgetNamespace(name),
  };
}

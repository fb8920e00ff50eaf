import type { Stored } from '@tessera/objects';
import type { Frontend } from './frontend';

/**
 * For the cache of a controller that does not plan the documents. Most of a real Frontend is what it adds to them,
 * and kubectl keeps a second copy in an annotation.
 */
export function withoutContributions({
  metadata: { annotations, ...metadata },
  ...frontend
}: Stored<Frontend>): Stored<Frontend> {
  if (!frontend.spec) return { ...frontend, metadata };
  const {
    API,
    module,
    searchEntries,
    serviceTiles,
    widgetRegistry,
    baseWidgetLayouts,
    bundleSegments,
    navigationSegments,
    navItems,
    ...spec
  } = frontend.spec;
  return { ...frontend, metadata, spec };
}

// What workloads keeps in memory.
import {
  type Frontend,
  type FrontendEnvironment,
  FrontendEnvironments,
  Frontends,
  anyProxyLabels,
  frontendLabel,
} from '@tessera/frontend-api';
import type { Source } from '@tessera/kube';
import {
  type Kind,
  type KubeObject,
  type Stored,
  Deployments,
  Namespaces,
  Secrets,
  Services,
  hasLabel,
  isTerminating,
} from '@tessera/objects';
import type { ClusterAccess } from '@tessera/runtime';
import { ServiceMonitors } from '@tessera/workloads-plan';

const ofFrontends = <T extends KubeObject>(kind: Kind<T>): Source<T> => ({
  kind,
  labels: hasLabel(frontendLabel),
});
const ofProxies = <T extends KubeObject>(kind: Kind<T>): Source<T> => ({
  kind,
  labels: { matchLabels: anyProxyLabels },
});

/** Most of a Frontend is what it adds to the documents, and kubectl keeps a second copy in an annotation. */
function withoutContributions({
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

export const frontends: Source<Frontend> = { kind: Frontends, trim: withoutContributions };
export const environments: Source<FrontendEnvironment> = { kind: FrontendEnvironments };
const namespaces: Source = { kind: Namespaces, metadataOnly: true };

/** One that is being deleted counts as missing: it takes no new objects, and may linger for days. */
export async function lacksNamespace(cluster: ClusterAccess, name: string): Promise<boolean> {
  const found = (await cluster.follow(namespaces)).get({ name });
  return !found || isTerminating(found);
}

export const deployments = ofFrontends(Deployments);
export const services = ofFrontends(Services);
export const monitors: Source = { ...ofFrontends(ServiceMonitors), optional: true };

export const proxyDeployments = ofProxies(Deployments);
export const proxyServices = ofProxies(Services);
export const proxySecrets = ofProxies(Secrets);

// What workloads keeps in memory.
import {
  type Frontend,
  type FrontendEnvironment,
  FrontendEnvironments,
  Frontends,
  anyProxyLabels,
  frontendLabel,
  withoutContributions,
} from '@tessera/frontend-api';
import type { Source } from '@tessera/kube';
import {
  type Kind,
  type KubeObject,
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

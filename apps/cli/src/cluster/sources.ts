// Where the objects are that the three controllers make.
import { anyProxyLabels, environmentLabel, frontendLabel } from '@tessera/frontend-api';
import { HTTPRoutes } from '@tessera/ingress-config-plan';
import type { Source } from '@tessera/kube';
import { ConfigMaps, Deployments, Ingresses, Jobs, Secrets, Services, hasLabel } from '@tessera/objects';
import { ServiceMonitors } from '@tessera/workloads-plan';

export const frontendSources: Source[] = [
  Deployments,
  Services,
  ServiceMonitors,
  Ingresses,
  HTTPRoutes,
  Jobs,
  Secrets,
].map((kind) => ({ kind, labels: hasLabel(frontendLabel) }));

export const configMapSource: Source = { kind: ConfigMaps, labels: hasLabel(environmentLabel) };

export const proxySources: Source[] = [Deployments, Services, Ingresses, Secrets].map((kind) => ({
  kind,
  labels: { matchLabels: anyProxyLabels },
}));

import { FrontendEnvironments, Frontends } from '@tessera/frontend-api';
import { conditionOf, typeOf } from '@tessera/objects';

export const monitoring = (mode) => ({ monitoring: { mode, disabled: false } });
export const proxied = { enablePushCache: true, reverseProxyImage: 'example.test/proxy:1' };
export const containerOf = (deployment) => deployment.spec.template.spec.containers[0];
export const hashOf = (deployment) => deployment.spec.template.metadata.annotations?.configHash;
export const failureOf = (frontend) => conditionOf(frontend, 'ReconciliationFailed').message;

/** The objects of one test: a namespace, an environment of the same name, and what lives in them. */
export function siteIn(cluster, namespace) {
  const { admin } = cluster;
  const ref = (apiVersion, kind, name, where = namespace) => ({
    apiVersion,
    kind,
    metadata: { name, namespace: where },
  });
  const environment = { ...typeOf(FrontendEnvironments), metadata: { name: namespace } };
  const site = {
    namespace,
    environment,
    ref,
    deployment: (name = 'cart-frontend') => ref('apps/v1', 'Deployment', name),
    service: (name = 'cart') => ref('v1', 'Service', name),
    monitor: (name = 'cart', where = namespace) =>
      ref('monitoring.coreos.com/v1', 'ServiceMonitor', name, where),

    configure: (spec = {}) =>
      admin.apply({ ...environment, spec: { sso: 'https://sso.example.test', ...spec } }),

    /** Plays ingress-config's part of the handover. */
    publish(hash = 'first') {
      const status = { config: { hash, bytes: 1, frontends: 1, namespaces: [namespace] } };
      return admin.apply({ ...environment, status }, { manager: 'publisher', subresource: 'status' });
    },

    frontend(spec = {}, metadata = {}) {
      const { name = 'cart' } = metadata;
      const required = { envName: namespace, title: name, deploymentRepo: '', frontend: { paths: [] } };
      return admin.apply({
        ...typeOf(Frontends),
        metadata: { name, namespace, ...metadata },
        spec: { ...required, image: `example.test/${name}:1`, ...spec },
      });
    },

    /** Plays another controller's part of a Frontend's status: each condition is `[type, status, reason]`. */
    report({ apiVersion, kind, metadata: { name, generation } }, ...reported) {
      const conditions = reported.map(([type, status, reason]) => {
        return {
          type,
          status,
          reason,
          message: '',
          observedGeneration: generation,
          lastTransitionTime: '2026-01-01T00:00:00Z',
        };
      });
      const body = { apiVersion, kind, metadata: { name, namespace }, status: { conditions } };
      return admin.apply(body, { manager: 'reporter', subresource: 'status' });
    },

    /** Makes a Frontend and waits until it is Ready. */
    async serve(spec, metadata) {
      const frontend = await site.frontend(spec, metadata);
      await site.report(
        frontend,
        ['IngressReady', 'True', 'Applied'],
        ['ConfigPublished', 'True', 'Published'],
      );
      return cluster.untilCondition(frontend, 'Ready');
    },

    autoscale(name) {
      const spec = { maxReplicas: 9, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name } };
      return admin.apply({ ...ref('autoscaling/v2', 'HorizontalPodAutoscaler', name), spec });
    },

    scale: (deployment, replicas) =>
      admin.merge(deployment, { spec: { replicas } }, { subresource: 'scale' }),
  };
  return site;
}

/** A site whose environment exists and is published. */
export async function openSite(cluster, spec = {}, labels = undefined) {
  const site = siteIn(cluster, await cluster.namespace('site', labels));
  await site.configure(spec);
  await site.publish();
  return site;
}

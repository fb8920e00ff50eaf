import { FrontendEnvironments, Frontends } from '@tessera/frontend-api';
import { conditionOf, typeOf } from '@tessera/objects';
import { until } from '@tessera/testing';

export const WHITELIST = 'nginx.ingress.kubernetes.io/whitelist-source-range';

export const warned = (site, about, reason) =>
  until(`a warning of ${reason}`, async () => (await site.warnings(about)).includes(reason));
export const withModule = (moduleID = undefined) => ({
  module: { manifestLocation: '/fed-mods.json', moduleID },
});
export const menu = (...navItems) => ({
  bundleSegments: [{ segmentId: 'menu', bundleId: 'main', position: 1, navItems }],
});
export const messageOf = (object, type = 'ConfigPublished') => conditionOf(object, type).message;
export const modulesIn = ({ data }) => Object.keys(JSON.parse(data['fed-modules.json']));
export const menuIn = ({ data }) => JSON.parse(data['bundles.json'])[0].navItems.map(({ title }) => title);
export const backendOf = ({ spec }) => spec.rules[0].http.paths[0].backend.service.name;

/** The objects of one test: a namespace, an environment of the same name unless `spec` is null, and what lives in them. */
export async function openSite(cluster, spec = {}) {
  const { admin } = cluster;
  const namespace = await cluster.namespace('site');
  const ref = (apiVersion, kind, name, where = namespace) => ({
    apiVersion,
    kind,
    metadata: { name, namespace: where },
  });
  const site = {
    namespace,
    environment: { ...typeOf(FrontendEnvironments), metadata: { name: namespace } },
    ref,
    ingress: (name = 'cart') => ref('networking.k8s.io/v1', 'Ingress', name),
    httpRoute: (name = 'cart') => ref('gateway.networking.k8s.io/v1', 'HTTPRoute', name),
    configMap: (name = namespace, where = namespace) => ref('v1', 'ConfigMap', name, where),

    configure(settings = {}) {
      const required = { sso: 'https://sso.example.test', bundles: [{ id: 'main', title: 'Main' }] };
      return admin.apply({ ...site.environment, spec: { ...required, ...settings } });
    },

    frontend(name = 'cart', settings = {}, where = namespace) {
      const required = { envName: namespace, title: name, deploymentRepo: '', frontend: { paths: [] } };
      return admin.apply({
        ...typeOf(Frontends),
        metadata: { name, namespace: where },
        spec: { ...required, image: `example.test/${name}:1`, feoConfigEnabled: true, ...settings },
      });
    },

    /** Makes or edits a Frontend, and waits until its entries are stored. */
    publish: async (...inputs) => cluster.untilCondition(await site.frontend(...inputs), 'ConfigPublished'),

    /** The reasons of the Warning Events about an object. */
    async warnings({ metadata }) {
      const events = await admin.list('v1', 'Event', metadata.namespace ?? 'default');
      return events
        .filter(({ type, involvedObject }) => type === 'Warning' && involvedObject.name === metadata.name)
        .map(({ reason }) => reason);
    },
  };
  if (spec) await site.configure(spec);
  return site;
}

/** An ownerReference as frontend-operator writes it. */
export const ownerOf = ({ apiVersion, kind, metadata: { name, uid } }) => ({
  apiVersion,
  kind,
  name,
  uid,
  controller: true,
});

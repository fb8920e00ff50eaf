// The manifests that scenarios, walks and guard tests share. Each takes the case first.
import { conditionsOf } from '@tessera/objects';
import { CREDENTIAL } from '../../src';

const FRONTENDS = 'cloud.redhat.com/v1alpha1';
export const ACCURATE = 'accurate.cybozu.com';

export const namespace = (c, suffix = '', labels = undefined) =>
  c.object('v1', 'Namespace', c.id + suffix, { metadata: { labels } });
export const configMap = (c, name, data = undefined, metadata = {}) =>
  c.object('v1', 'ConfigMap', name, { data, metadata });
export const secret = (c, name, value, metadata = {}) =>
  c.object('v1', 'Secret', name, { data: { token: btoa(`${CREDENTIAL}-${value}`) }, metadata });
export const service = (c, name, fields = {}) => c.object('v1', 'Service', name, fields);
export const deployment = (c, name) => c.object('apps/v1', 'Deployment', name);
export const ingress = (c, name, fields = {}) => c.object('networking.k8s.io/v1', 'Ingress', name, fields);
export const job = (c, name) => c.object('batch/v1', 'Job', name);

export const environment = (c, spec = {}) =>
  c.object(FRONTENDS, 'FrontendEnvironment', c.id, { spec: { sso: 'https://sso.example', ...spec } });

export const frontend = (c, name, spec = {}, metadata = {}) =>
  c.object(FRONTENDS, 'Frontend', name, {
    metadata,
    spec: {
      envName: c.id,
      title: name,
      deploymentRepo: 'https://git.example/shop',
      frontend: { paths: [`/apps/${name}`] },
      feoConfigEnabled: true,
      module: { manifestLocation: `/apps/${name}/fed-mods.json` },
      ...spec,
    },
  });

export const PUSH = { enablePushCache: true, valpopImage: 'valpop:1' };
export const PURGE = {
  enableAkamaiCacheBust: true,
  akamaiCacheBustImage: 'purge:1',
  akamaiCacheBustURLs: ['cdn.example'],
};

export const akamai = (c, version = 1, metadata = {}) => {
  const keys = ['host', 'access_token', 'client_token', 'client_secret'];
  const data = Object.fromEntries(keys.map((key) => [key, btoa(`${CREDENTIAL}-${key}-${version}`)]));
  return c.object('v1', 'Secret', 'akamai', { data, metadata });
};

export const policy = (c, name, templates, spec = {}) =>
  c.object('policy.open-cluster-management.io/v1', 'ConfigurationPolicy', name, {
    spec: {
      remediationAction: 'enforce',
      pruneObjectBehavior: 'DeleteIfCreated',
      'object-templates': templates,
      ...spec,
    },
  });
export const must = (objectDefinition, options = {}) => ({
  complianceType: 'musthave',
  objectDefinition,
  ...options,
});

export const root = (c, labels = {}) => namespace(c, '', { [`${ACCURATE}/type`]: 'root', ...labels });
export const subNamespace = (c, suffix, parent = '') =>
  c.object(`${ACCURATE}/v2`, 'SubNamespace', c.id + suffix, {
    metadata: { namespace: c.id + parent },
    spec: {},
  });
export const propagated = (mode) => ({ annotations: { [`${ACCURATE}/propagate`]: mode } });

export const entry = (c, kind, spec = undefined, suffix = '', metadata = {}) =>
  c.object('consul.hashicorp.com/v1alpha1', kind, c.id + suffix, { spec, metadata });

/** Consul's API as a person would use it. Undefined for 404. */
export async function consul(c, method, path, body = undefined) {
  const reply = await fetch(`${c.rig.cluster.consul.url}/v1/${path}`, {
    method,
    body: body && JSON.stringify(body),
  });
  const text = await reply.text();
  if (reply.status === 404) return undefined;
  if (!reply.ok) throw new Error(text);
  return JSON.parse(text);
}

/** A condition that no controller of ours owns. */
export const OTHERS_STATUS = {
  conditions: [
    {
      type: 'Audited',
      status: 'True',
      reason: 'Passed',
      message: '',
      lastTransitionTime: '2026-01-01T00:00:00Z',
    },
  ],
};

/** Each of these conditions is of the present generation and reads `<status>` or `<status> <reason>`. */
export function expectConditions(c, ref, wanted) {
  const object = c.get(ref);
  const { generation } = object.metadata;
  const current = conditionsOf(object).filter((one) => (one.observedGeneration ?? generation) === generation);
  const read = ({ type, status, reason }) => [
    type,
    wanted[type]?.includes(' ') ? `${status} ${reason}` : status,
  ];
  expect(Object.fromEntries(current.map(read))).toMatchObject(wanted);
}

export function expectEvaluated(c, ref, compliant = 'Compliant') {
  const { metadata, status } = c.get(ref);
  expect(status).toMatchObject({ compliant, lastEvaluatedGeneration: metadata.generation });
}

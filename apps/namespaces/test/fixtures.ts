import { openDefinition, readManifests, shippedPath, until } from '@tessera/testing';

export const TYPE = 'accurate.cybozu.com/type';
export const PARENT = 'accurate.cybozu.com/parent';
export const TEMPLATE = 'accurate.cybozu.com/template';
export const PROPAGATE = 'accurate.cybozu.com/propagate';
export const FROM = 'accurate.cybozu.com/from';
export const FINALIZER = 'accurate.cybozu.com/finalizer';
export const CREATED_BY = 'app.kubernetes.io/created-by';
/** The webhook does not see a namespace that is created with these labels. */
export const UNCHECKED = { unchecked: 'true' };

const RBAC = 'rbac.authorization.k8s.io';

export const CONFIG = {
  labelKeys: ['team', 'tier', '*/*'],
  annotationKeys: ['owner'],
  subNamespaceLabelKeys: ['team', 'stage', '*/*'],
  subNamespaceAnnotationKeys: ['note'],
  propagateLabelKeyExcludes: ['*kubernetes.io/*'],
  propagateAnnotationKeyExcludes: ['*kubernetes.io/*', '*.cybozu.com/*'],
  namingPolicies: [{ root: '^shop-(?P<t>.+)', match: '^${t}-' }],
  watches: [
    { group: 'apps', version: 'v1', kind: 'Deployment' },
    { group: 'example.com', version: 'v1', kind: 'Widget' },
    ...['Role', 'RoleBinding'].map((kind) => ({ group: RBAC, version: 'v1', kind })),
    ...['Secret', 'ConfigMap', 'ServiceAccount', 'Service', 'PersistentVolumeClaim'].map((kind) => ({
      version: 'v1',
      kind,
    })),
  ],
};

export const crds = (shipped) => [
  ...shipped.filter(({ spec }) => spec.group === 'accurate.cybozu.com'),
  openDefinition('example.com/v1', 'Widget', 'widgets'),
];

export const namespace = (name, labels?, annotations?) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels, annotations },
});

export const subNamespace = (parent, name, spec?) => ({
  apiVersion: 'accurate.cybozu.com/v2',
  kind: 'SubNamespace',
  metadata: { namespace: parent, name },
  spec,
});

export const object = (kind, namespace, name, mode?, content = {}) => ({
  apiVersion: [CONFIG.watches.find((watched) => watched.kind === kind)?.group, 'v1']
    .filter(Boolean)
    .join('/'),
  kind,
  metadata: { namespace, name, annotations: mode && { [PROPAGATE]: mode } },
  ...content,
});

export const configMap = (namespace, mode?, data?) =>
  object('ConfigMap', namespace, 'settings', mode, { data });

export const binding = (role, ...users) => ({
  roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
  subjects: users.map((name) => ({ apiGroup: RBAC, kind: 'User', name })),
});

export const base64 = (text) => Buffer.from(text).toString('base64');

/** The shipped roles, and the rights that the further kinds of `CONFIG` need. */
function replicaRoles() {
  const roles = readManifests(shippedPath('deploy/chart/generated/rbac/namespaces.yaml'));
  roles[0].rules.push({
    apiGroups: ['', 'apps', 'example.com'],
    resources: ['serviceaccounts', 'services', 'persistentvolumeclaims', 'deployments', 'widgets'],
    verbs: ['get', 'list', 'watch', 'create', 'patch', 'delete'],
  });
  return roles;
}

export function startReplica(cluster, options = {}) {
  return cluster.startController('namespaces', {
    roles: replicaRoles(),
    args: [configFlag(cluster, CONFIG)],
    ...options,
  });
}

let files = 0;
export const configFlag = (cluster, config) =>
  `--config-file=${cluster.site.write(`config-${++files}.yaml`, config)}`;

export async function allowUnchecked({ admin }) {
  const webhook = {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: 'tessera-namespaces' },
  };
  const value = { matchExpressions: [{ key: 'unchecked', operator: 'DoesNotExist' }] };
  await admin.jsonPatch(webhook, [{ op: 'add', path: '/webhooks/0/objectSelector', value }]);
  await until('the exemption holds', () =>
    admin.create(namespace('exempt', { ...UNCHECKED, [PARENT]: 'nowhere' })),
  );
}

/** Short words for what the scenarios do and wait for. */
export function actionsOn(cluster) {
  let barriers = 0;
  const root = (labels?) => cluster.namespace('root', { [TYPE]: 'root', ...labels });
  const child = (parent, labels?) => cluster.namespace('child', { [PARENT]: parent, ...labels });
  const warnings = async (ref, reason) => {
    const events = await cluster.admin.list('v1', 'Event', ref.metadata.namespace ?? 'default');
    return events.filter(
      ({ involvedObject: { kind, name }, ...event }) =>
        event.type === 'Warning' &&
        event.reason === reason &&
        kind === ref.kind &&
        name === ref.metadata.name,
    );
  };
  return {
    root,
    child,
    warnings,
    template: (labels?) => cluster.namespace('template', { [TYPE]: 'template', ...labels }),
    instance: (template, labels?) => cluster.namespace('instance', { [TEMPLATE]: template, ...labels }),
    async family(labels?) {
      const parent = await root(labels);
      return [parent, await child(parent)];
    },
    /** Makes a SubNamespace, waits until it is served, and returns its name. */
    async sub(parent, spec?, name = `${parent}-sub`) {
      const created = await cluster.admin.create(subNamespace(parent, name, spec));
      await cluster.untilObject(created, ({ status }) => status?.observedGeneration === 1);
      return name;
    },
    label: (name, labels) => cluster.admin.merge(namespace(name), { metadata: { labels } }),
    labelsOf: async (name) => (await cluster.admin.get(namespace(name))).metadata.labels,
    untilLabel: (name, key, value) =>
      cluster.untilObject(namespace(name), ({ metadata }) => metadata.labels[key] === value),
    untilData: (ref, data) => cluster.untilObject(ref, (live) => expect(live.data).toEqual(data)),
    untilWarning: (ref, reason) => until(`a ${reason} warning`, async () => (await warnings(ref, reason))[0]),
    /** Returns once the controller has been through `into` with all earlier objects of this kind in its cache. */
    async barrier(from, into, kind = 'ConfigMap') {
      // The second copy is made by a later pass than the first, so that pass has run to its end.
      for (const name of [`barrier-${++barriers}`, `barrier-${++barriers}`]) {
        await cluster.admin.create(object(kind, from, name, 'create'));
        await cluster.untilObject(object(kind, into, name));
      }
    },
    /** Deletes a namespace and keeps it terminating. */
    async terminate(name) {
      await cluster.admin.merge(namespace(name), { metadata: { finalizers: ['example.com/hold'] } });
      await cluster.admin.delete(namespace(name));
    },
    /** Ends a terminating namespace at once; Kubernetes' own controller waits five seconds first. */
    async finalize(name) {
      const live = await cluster.untilObject(namespace(name), ({ metadata }) => !!metadata.deletionTimestamp);
      const path = await cluster.admin.path(live, 'finalize');
      await cluster.admin.client.request({
        method: 'PUT',
        path,
        body: { ...live, spec: { finalizers: [] } },
      });
    },
  };
}

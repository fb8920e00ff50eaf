import { until } from '@tessera/testing';

export const API_VERSION = 'policy.open-cluster-management.io/v1';
export const FINALIZER = 'policy.open-cluster-management.io/delete-related-objects';
export const MARK = 'policy.tessera.dev/created-by';
export const LABEL = 'policy.tessera.dev/policy';
export const EAGER = ['--evaluation-backoff=0', '--evaluation-concurrency=8'];

export const inform = { remediationAction: 'inform' };
export const ifCreated = { pruneObjectBehavior: 'DeleteIfCreated' };

export const base64 = (text) => Buffer.from(text).toString('base64');
export const wanting = (site, ...names) => names.map((name) => must(site.configMap(name)));
export const must = (objectDefinition, options = {}) => ({
  complianceType: 'musthave',
  objectDefinition,
  ...options,
});
export const messagesOf = (policy) =>
  policy.status.compliancyDetails.map(({ conditions }) => conditions[0].message);
export const historyOf = (policy) => policy.status.history.map(({ message }) => message).reverse();
export const relatedTo = (policy) =>
  policy.status.relatedObjects?.map(({ object }) => object.metadata.name) ?? [];

/** A namespace of a test's own, and shorthands for what lives in it. */
export async function siteIn(cluster, labels?) {
  const { admin } = cluster;
  const namespace = await cluster.namespace('policy', labels);
  const object = (apiVersion, kind, name, fields = {}) => ({
    apiVersion,
    kind,
    ...fields,
    metadata: { name, namespace, ...fields.metadata },
  });
  const policy = (templates, spec = {}, metadata = {}) =>
    object(API_VERSION, 'ConfigurationPolicy', 'rule', {
      metadata,
      spec: {
        remediationAction: 'enforce',
        [typeof templates === 'string' ? 'object-templates-raw' : 'object-templates']: templates,
        ...spec,
      },
    });
  /** Waits for a status of the present generation that passes `check`. */
  const evaluated = (ref, check?) =>
    cluster.untilObject(ref, (stored) => {
      expect(stored.status?.lastEvaluatedGeneration).toBe(stored.metadata.generation);
      return check?.(stored);
    });
  /** Waits until nothing is left to enforce or to prune. */
  const settled = (ref) =>
    evaluated(ref, (stored) => {
      expect(stored.status.compliant).toBe('Compliant');
      expect(messagesOf(stored).join()).not.toMatch(/successfully/);
      expect(stored.status.relatedObjects ?? []).not.toContainEqual(
        expect.objectContaining({ tracking: 'Dropped' }),
      );
    });
  const events = async (reason) =>
    (await admin.list('v1', 'Event', namespace)).filter((event) => event.reason === reason);

  return {
    namespace,
    object,
    policy,
    evaluated,
    settled,
    events,
    configMap: (name, data = { key: 'value' }, metadata = {}) =>
      object('v1', 'ConfigMap', name, { data, metadata }),
    settle: async (manifest) => settled(await admin.apply(manifest)),
    violation: async (manifest, message) =>
      evaluated(await admin.apply(manifest), (stored) => {
        expect(stored.status.compliant).toBe('NonCompliant');
        expect(messagesOf(stored).join('\n')).toMatch(message);
      }),
    remove: async (ref) => {
      await admin.delete(ref);
      await cluster.untilGone(ref);
    },
    untilEvents: (reason, count = 1) =>
      until(`there is a ${reason} Event`, async () => {
        const found = await events(reason);
        return found.length >= count && found;
      }),
    /** The names of the ConfigMaps that exist. */
    configMaps: async () =>
      (await admin.list('v1', 'ConfigMap', namespace)).map(({ metadata }) => metadata.name),
    writes: (filter = {}) => cluster.audit.writes({ app: 'policy', namespace, ...filter }),
    untilWrites: (count, filter) => cluster.audit.untilWrites(count, { app: 'policy', namespace, ...filter }),
  };
}

export function deployment(site, container = {}, spec = {}) {
  return site.object('apps/v1', 'Deployment', 'web', {
    spec: {
      selector: { matchLabels: { app: 'web' } },
      template: {
        metadata: { labels: { app: 'web' } },
        spec: { containers: [{ name: 'web', image: 'web:1', ...container }] },
      },
      ...spec,
    },
  });
}

/** Refuses matching requests for ConfigMaps in one namespace, as an admission webhook would. */
export async function refuse(cluster, namespace, operations, probe) {
  const metadata = { name: `refuse-${namespace}` };
  const apiVersion = 'admissionregistration.k8s.io/v1';
  const rule = { apiGroups: [''], apiVersions: ['v1'], resources: ['configmaps'], operations };
  const expression = `request.namespace != '${namespace}' || !request.name.startsWith('locked')`;
  const [, binding] = await cluster.admin.applyAll([
    {
      apiVersion,
      kind: 'ValidatingAdmissionPolicy',
      metadata,
      spec: {
        matchConstraints: { resourceRules: [rule] },
        validations: [{ expression, message: 'locked', reason: 'Forbidden' }],
      },
    },
    {
      apiVersion,
      kind: 'ValidatingAdmissionPolicyBinding',
      metadata,
      spec: { policyName: metadata.name, validationActions: ['Deny'] },
    },
  ]);
  await until('the request is refused', () =>
    probe().then(
      () => false,
      (error) => /locked/.test(error.message),
    ),
  );
  return () => cluster.admin.delete(binding);
}

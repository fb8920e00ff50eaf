import { ConfigMaps, Namespaces, Secrets, selects } from '@tessera/objects';
import {
  DEFAULT_SETTINGS,
  DISABLE_TEMPLATES,
  ENCRYPTION_IV,
  pruneDropped,
  resolveHubTemplates,
  statusNames,
  targetsAreKnown,
  withLostRecords,
} from '@tessera/policy-plan';
import { outlineOf } from './outline';

const object = (kind, metadata, fields = {}) => ({ apiVersion: 'v1', kind, metadata, ...fields });
const map = (name, namespace?, data = { key: 'payload' }) =>
  object('ConfigMap', { name, namespace }, { data });
const OBJECTS = [
  object('Namespace', { name: 'shop', uid: 'shop', labels: { tier: 'team' } }),
  object('ConfigMap', { name: 'web', namespace: 'shop', uid: 'web', labels: { app: 'web' } }),
  object('ConfigMap', { name: 'other', namespace: 'shop', uid: 'other' }, { data: { name: 'web' } }),
];
const list = async ({ kind }, namespace?, labels = {}) =>
  OBJECTS.filter(
    ({ metadata, ...item }) =>
      item.kind === kind &&
      (!namespace || metadata.namespace === namespace) &&
      selects(labels, metadata.labels),
  );
const cluster = {
  find: async (_apiVersion, name) => [ConfigMaps, Namespaces, Secrets].find(({ kind }) => kind === name),
  get: async (kind, { name, namespace }) =>
    (await list(kind, namespace)).find(({ metadata }) => metadata.name === name),
  list,
  namespaces: () => list(Namespaces),
};

const policyOf = (name, spec, status, metadata = {}) => ({
  apiVersion: 'policy.open-cluster-management.io/v1',
  kind: 'ConfigurationPolicy',
  metadata: { name, namespace: 'policies', uid: name, resourceVersion: '7', generation: 2, ...metadata },
  spec: spec && { remediationAction: 'enforce', pruneObjectBehavior: 'DeleteAll', ...spec },
  status: status && { lastEvaluatedGeneration: 2, ...status },
});
const entry = ({ kind, metadata: { name, namespace, uid } }, fields) => ({
  object: object(kind, { name, namespace }),
  properties: { uid, diff: 'payload' },
  ...fields,
});
const must = (objectDefinition, options = {}) => ({
  'object-templates': [{ complianceType: 'musthave', objectDefinition, ...options }],
});
const raw = (name) => ({
  'object-templates-raw': `- complianceType: musthave\n  objectDefinition: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: ${name}}}`,
});
const violation = (reason) => ({
  compliancyDetails: [
    { conditions: [{ type: 'notification', reason: 'fine' }] },
    { conditions: [{ type: 'violation', reason, message: 'payload' }] },
  ],
});

const LOOKUP = '{{ fromConfigMap "shop" "other" "name" }}';
const SPECS = {
  'no spec': undefined,
  'a name': must(map('web', 'shop')),
  'another name': must(map('else', 'shop')),
  'a forbidden name': must(map('web', 'shop'), { complianceType: 'mustnothave' }),
  'no name': must(object('ConfigMap', { nmae: 'web', namespace: 'shop' })),
  'broken metadata': must(object('ConfigMap', 'web')),
  'selected namespaces': { ...must(map('web')), namespaceSelector: { matchLabels: { tier: 'team' } } },
  'other namespaces': { ...must(map('web')), namespaceSelector: { include: ['else'] } },
  'selected objects': must(map(undefined, 'shop'), { objectSelector: { matchLabels: { app: 'web' } } }),
  'a name from a lookup': must(map(LOOKUP, 'shop')),
  'content that skips': must(map('web', 'shop', { key: '{{ skipObject }}' })),
  'content that only speaks of skipping': must(map('web', 'shop', { key: 'skipObject' })),
  'content that fails': must(map(LOOKUP, 'shop', { key: '{{ fail "no" }}' })),
  'content that is too deep': must(map('other', 'shop', JSON.parse(`${'['.repeat(300)}${']'.repeat(300)}`))),
  'a raw list': raw('web'),
  'a raw template': raw(`'${LOOKUP}'`),
  'a name from the hub': must(map('{{hub .ManagedClusterName hub}}', 'shop')),
  'a message that fails on the hub': {
    ...must(map(LOOKUP, 'shop')),
    customMessage: { compliant: '{{hub fail "no" hub}}' },
  },
};
const [, WEB] = OBJECTS;
const STATUSES = [
  undefined,
  {},
  { lastEvaluatedGeneration: 1 },
  { evaluationFailed: true },
  violation('api error'),
  violation('K8s does not have a `must have` object'),
  ...['Wanted', 'Observed', 'Dropped'].map((tracking) => ({ relatedObjects: [entry(WEB, { tracking })] })),
  ...[
    'Resource found as expected',
    'Resource found but should not exist',
    'Resource not found but should exist',
  ].map((reason) => ({ relatedObjects: [entry(WEB, { reason })] })),
  { relatedObjects: [entry(map('renamed', 'shop'), { tracking: 'Wanted', properties: { uid: 'web' } })] },
  { relatedObjects: [entry(WEB, { properties: { createdByPolicy: false } })] },
];
const METADATA = [
  {},
  { deletionTimestamp: '2026-01-02T03:04:05Z' },
  { annotations: { [DISABLE_TEMPLATES]: 'true' } },
  { annotations: { [ENCRYPTION_IV]: 'too short' } },
];
/** Tessera's CRD, and one without its fields. */
const SCHEMAS = [undefined, { properties: { relatedObjects: { items: { properties: {} } } } }];

/** What becomes of an object that a policy has dropped, beside the other policy. */
async function fateOf(live, other) {
  const relatedObjects = [entry(live, { tracking: 'Dropped' })];
  const policy = policyOf('rule', { 'object-templates': [] }, { relatedObjects });
  const shared = { cluster, settings: DEFAULT_SETTINGS, now: new Date(0) };
  let fate;
  const { blocked } = await pruneDropped({
    ...shared,
    policy,
    resolveHub: (one) => resolveHubTemplates({ ...shared, policy: one, clusterName: 'web' }),
    brake: { dryRun: true, maxObjects: 10 },
    policies: async () => [policy, other],
    report: async (_object, skip) => void (fate = skip.reason),
  });
  return fate ?? blocked.state;
}

async function answersAbout(stored, schema) {
  const other = { ...stored, status: stored.status && withLostRecords(schema, stored.status) };
  return {
    known: targetsAreKnown(other),
    named: OBJECTS.map((live) => statusNames(other, live)),
    fates: await Promise.all(OBJECTS.map((live) => fateOf(live, other))),
  };
}

test.each(Object.entries(SPECS))('an outline gives the answers of the whole policy: %s', async (_, spec) => {
  const fates = new Set();
  for (const status of STATUSES) {
    for (const metadata of METADATA) {
      for (const schema of SCHEMAS) {
        const whole = policyOf('other', spec, status, metadata);
        const answers = await answersAbout(whole, schema);
        expect({ status, metadata, ...(await answersAbout(outlineOf(whole), schema)) }).toEqual({
          status,
          metadata,
          ...answers,
        });
        for (const fate of answers.fates) fates.add(fate);
      }
    }
  }
  expect([...fates].sort()).toEqual(['DryRun', 'StillWanted', 'Waiting']);
});

test('an outline keeps the identity and version, and no content, diff, message or history', () => {
  const status = {
    ...violation('api error'),
    relatedObjects: [entry(WEB, { tracking: 'Wanted' })],
    history: [{ message: 'payload' }],
  };
  const whole = policyOf('other', SPECS['a name'], status, { deletionTimestamp: '2026-01-02T03:04:05Z' });
  const bookkeeping = { annotations: { note: 'payload' }, managedFields: [{ manager: 'payload' }] };
  const outline = outlineOf({ ...whole, metadata: { ...whole.metadata, ...bookkeeping } });
  expect(outline).toMatchObject({ apiVersion: whole.apiVersion, kind: whole.kind, metadata: whole.metadata });
  expect(JSON.stringify(outline)).not.toContain('payload');
  expect(outlineOf(outline)).toEqual(outline);
});

import { openDefinition, until, useCluster } from '@tessera/testing';
import { connect } from 'nats';
import {
  EAGER,
  LABEL,
  MARK,
  messagesOf,
  must,
  refuse,
  relatedTo,
  siteIn,
  ifCreated,
  inform,
  wanting,
} from './site';

// Two replicas, so that policies which depend on each other are often in different hands.
const cluster = useCluster({
  controllers: ['policy'],
  replicas: 2,
  nats: true,
  args: { policy: [...EAGER, '--max-prune=3'] },
});
const all = { pruneObjectBehavior: 'DeleteAll' };
const never = { ...inform, evaluationInterval: { compliant: 'never', noncompliant: 'never' } };

const published = [];
let nats;
beforeAll(async () => {
  nats = await connect({ servers: cluster.nats.url, reconnect: false });
  nats.subscribe('tessera.>', {
    callback: (_error, message) => published.push({ subject: message.subject, ...message.json().data }),
  });
  await nats.flush();
});
afterAll(() => nats?.close());

const untilPublished = (site, event, name) =>
  until(`${event} is published`, () =>
    published.find(
      ({ subject, target }) =>
        subject.startsWith(`tessera.${event}.${site.namespace}.`) && target.name === name,
    ),
  );
const metric = async (name, labels) =>
  (await Promise.all(cluster.controllers.map((controller) => controller.metric(name, labels)))).reduce(
    (a, b) => a + b,
  );

test.concurrent.each([
  ['None', 'enforce', ['found', 'made']],
  ['DeleteIfCreated', 'enforce', ['found']],
  ['DeleteAll', 'enforce', []],
  ['DeleteAll', 'inform', ['found', 'made']],
])('deleting a policy with %s under %s leaves %j', async (pruneObjectBehavior, remediationAction, left) => {
  const site = await siteIn(cluster);
  await cluster.admin.apply(site.configMap('found'));
  await site.settle(site.policy(wanting(site, 'found', 'made'), { pruneObjectBehavior }));
  await site.remove(
    await site.settle(
      site.policy(wanting(site, 'found', 'made'), { pruneObjectBehavior, remediationAction }),
    ),
  );
  expect(await site.configMaps()).toEqual(left);
});

test.concurrent(
  'a change prunes what was created, lets go of what was found, and publishes both',
  async () => {
    const site = await siteIn(cluster);
    await cluster.admin.apply(site.configMap('found'));
    await site.settle(site.policy(wanting(site, 'found', 'made', 'stays'), ifCreated));
    expect(relatedTo(await site.settle(site.policy(wanting(site, 'stays'), ifCreated)))).toEqual(['stays']);
    expect(await site.configMaps()).toEqual(['found', 'stays']);
    expect(await untilPublished(site, 'object.pruned', 'made')).toMatchObject({ reason: 'NoLongerWanted' });
    expect(await untilPublished(site, 'prune.skipped', 'found')).toMatchObject({
      reason: 'NotCreatedByPolicy',
    });
  },
);

test.concurrent('an object that lingers keeps the policy Terminating, and is not deleted twice', async () => {
  const site = await siteIn(cluster);
  const slow = site.configMap('slow', {}, { finalizers: ['example.com/hold'] });
  const policy = await site.settle(site.policy([must(slow)], ifCreated));
  await cluster.admin.delete(policy);
  const stuck = await cluster.untilObject(policy, ({ status }) => status.pruning?.state === 'Stuck');
  expect(stuck.status.compliant).toBe('Terminating');
  expect(messagesOf(stuck)).toEqual([
    `Failed to delete objects: /v1, Kind=ConfigMap "slow" in namespace ${site.namespace}`,
  ]);
  await until(
    'it has looked again',
    () => cluster.audit.requests({ namespace: site.namespace, name: 'slow', verb: 'get' }).length > 2,
  );
  await cluster.admin.merge(slow, { metadata: { finalizers: null } });
  await cluster.untilGone(policy);
  expect(await site.untilWrites(1, { verb: 'delete' })).toHaveLength(1);
});

test.concurrent('an object that someone else deleted and made again is not pruned', async () => {
  const site = await siteIn(cluster);
  const made = site.configMap('made');
  await site.settle(site.policy([must(made)], ifCreated));
  await site.settle(site.policy([must(made)], { ...ifCreated, ...inform }));
  const { annotations, labels } = (await cluster.admin.get(made)).metadata;
  await site.remove(made);
  await cluster.admin.create(site.configMap('made', undefined, { annotations, labels }));
  const policy = await site.settle(site.policy([must(made)], ifCreated));
  expect(policy.status.relatedObjects[0].properties.createdByPolicy).toBe(false);
  await site.remove(policy);
  expect(await site.configMaps()).toEqual(['made']);
});

test.concurrent(
  'D1: a policy that has lost its status finds its objects by their mark, and no copy of it',
  async () => {
    const site = await siteIn(cluster);
    const policy = await site.settle(site.policy(wanting(site, 'made', 'stays'), ifCreated));
    const { annotations, labels, uid } = (await cluster.admin.get(site.configMap('made'))).metadata;
    expect(JSON.parse(annotations[MARK])).toEqual({
      policy: { namespace: site.namespace, name: 'rule' },
      object: { group: '', kind: 'ConfigMap', namespace: site.namespace, name: 'made', uid },
    });
    await cluster.admin.create(site.configMap('copy', undefined, { annotations, labels }));
    await cluster.admin.merge(policy, {
      spec: { 'object-templates': [must(site.configMap('stays', { key: '{{' }))] },
    });
    await site.evaluated(policy);
    await cluster.admin.merge(policy, { status: { relatedObjects: null } }, { subresource: 'status' });

    await site.settle(site.policy(wanting(site, 'stays'), ifCreated));
    expect(await site.configMaps()).toEqual(['copy', 'stays']);
  },
);

test.concurrent("D1: config-policy-controller's record of a created object becomes a mark", async () => {
  const site = await siteIn(cluster);
  const made = await cluster.admin.apply(site.configMap('made'));
  const policy = await site.settle(site.policy(wanting(site, 'made'), never));
  const [{ object }] = policy.status.relatedObjects;
  const relatedObjects = [
    { object, compliant: 'Compliant', properties: { createdByPolicy: true, uid: made.metadata.uid } },
  ];
  await cluster.admin.merge(
    policy,
    { status: { relatedObjects } },
    { subresource: 'status', manager: 'config-policy-controller' },
  );

  await site.settle(site.policy(wanting(site, 'made'), ifCreated));
  expect((await cluster.admin.get(made)).metadata).toMatchObject({
    annotations: { [MARK]: expect.any(String) },
    labels: { [LABEL]: expect.any(String) },
  });
  expect(relatedTo(await site.settle(site.policy([], ifCreated)))).toEqual([]);
  expect(await site.configMaps()).toEqual([]);
});

test.concurrent('D1: a recreate carries the mark over', async () => {
  const site = await siteIn(cluster);
  const version = (key) =>
    site.policy([must(site.configMap('made', { key }), { recreateOption: 'Always' })], ifCreated);
  const [before, after] = [await site.settle(version('1')), await site.settle(version('2'))].map(
    ({ status }) => status.relatedObjects[0].properties,
  );
  expect(after.uid).not.toBe(before.uid);
  await site.remove(version('2'));
  expect(await site.configMaps()).toEqual([]);
});

test.concurrent('D2: DeleteAll spares an object that is not the one last evaluated', async () => {
  const site = await siteIn(cluster);
  const evaluationInterval = { compliant: '1h', noncompliant: '1h' };
  const policy = await site.evaluated(
    await cluster.admin.apply(site.policy(wanting(site, 'made'), { ...all, evaluationInterval })),
  );
  await site.remove(site.configMap('made'));
  await cluster.admin.create(site.configMap('made'));
  await site.remove(policy);
  expect(await site.configMaps()).toEqual(['made']);
  expect(await untilPublished(site, 'prune.skipped', 'made')).toMatchObject({ reason: 'Replaced' });
});

test.concurrent.each(['a change', 'a deletion'])(
  "D2: on %s, DeleteAll spares a stranger's successor that it has evaluated, but not its own",
  async (occasion) => {
    const site = await siteIn(cluster);
    for (const name of ['ours', 'recreated', 'theirs']) await cluster.admin.apply(site.configMap(name));
    const templates = [
      ...wanting(site, 'ours', 'theirs'),
      must(site.configMap('recreated', { key: 'next' }), { recreateOption: 'Always' }),
    ];
    await site.violation(site.policy(templates, { ...all, ...inform }), /not as specified/);
    for (const name of ['ours', 'theirs']) await site.remove(site.configMap(name));
    await site.evaluated(site.policy([]), (stored) => /not found/.test(messagesOf(stored)[1]));
    await cluster.admin.create(site.configMap('theirs'));
    const policy = await site.settle(site.policy(templates, all));

    await (occasion === 'a change' ? site.settle(site.policy([], all)) : site.remove(policy));
    expect(await site.configMaps()).toEqual(['theirs']);
    expect(await untilPublished(site, 'prune.skipped', 'theirs')).toMatchObject({ reason: 'Replaced' });
  },
);

test.concurrent('D3: what another policy names is let go, not pruned', async () => {
  const site = await siteIn(cluster);
  const policy = await site.settle(site.policy(wanting(site, 'alone', 'literal', 'rendered'), all));
  await site.settle(site.policy(wanting(site, 'literal'), inform, { name: 'plain' }));
  // Not waited for: the prune has to wait until this one's targets are known.
  await cluster.admin.apply(site.policy(wanting(site, '{{ "rendered" }}'), inform, { name: 'templated' }));
  await site.remove(policy);

  expect(await site.configMaps()).toEqual(['literal', 'rendered']);
  const { annotations, labels } = (await cluster.admin.get(site.configMap('literal'))).metadata;
  expect({ ...annotations, ...labels }).toEqual({});
  const events = await site.untilEvents('PruneSkipped', 2);
  expect(events.map(({ type, message }) => `${type} ${message.split('/').at(-1)}`).sort()).toEqual([
    'Normal plain',
    'Normal templated',
  ]);
});

test.concurrent('D3: a Namespace or a CRD that holds a wanted object stays', async () => {
  const site = await siteIn(cluster);
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: `${site.namespace}-made` } };
  const definition = openDefinition('example.com/v1', 'Gadget', 'gadgets');
  const policy = await site.settle(site.policy([must(namespace), must(definition)], ifCreated));
  const gadget = site.object('example.com/v1', 'Gadget', 'one', {
    metadata: { namespace: namespace.metadata.name },
  });
  await site.settle(site.policy([must(gadget)], {}, { name: 'tenant' }));
  await site.remove(policy);
  for (const kept of [namespace, definition])
    expect((await cluster.admin.get(kept)).metadata.deletionTimestamp).toBeUndefined();
});

test.concurrent.each(['object-templates', 'object-templates-raw'])(
  'D3: a target that a lookup in %s has just given another policy stays, before its status says so',
  async (form) => {
    const site = await siteIn(cluster);
    await cluster.admin.apply(site.configMap('pointer', { key: 'absent' }));
    const policy = await site.settle(site.policy(wanting(site, 'alone', 'made'), ifCreated));
    const templates = wanting(site, `{{ fromConfigMap \`${site.namespace}\` \`pointer\` \`key\` }}`);
    const stated = form === 'object-templates' ? templates : JSON.stringify(templates);
    await site.violation(site.policy(stated, never, { name: 'follower' }), /\[absent\] not found/);
    await cluster.admin.apply(site.configMap('pointer', { key: 'made' }));

    await site.remove(policy);
    expect(await site.configMaps()).toEqual(['made', 'pointer']);
    expect((await site.untilEvents('PruneSkipped'))[0].message).toMatch(/\/follower$/);
  },
);

test.concurrent(
  'D3: a Namespace stays for a wanted object that was missing at the last look, if it is there now',
  async () => {
    const site = await siteIn(cluster);
    const names = ['empty', 'filled'].map((name) => `${site.namespace}-${name}`);
    const namespaces = names.map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }));
    const contents = names.map((namespace) => site.configMap('awaited', undefined, { namespace }));
    const policy = await site.settle(
      site.policy(
        namespaces.map((each) => must(each)),
        ifCreated,
      ),
    );
    await site.violation(
      site.policy(
        contents.map((each) => must(each)),
        never,
        { name: 'tenant' },
      ),
      /not found/,
    );
    await cluster.admin.create(contents[1]);

    await cluster.admin.delete(policy);
    expect(await untilPublished(site, 'prune.skipped', names[1])).toMatchObject({ reason: 'StillWanted' });
    expect(await untilPublished(site, 'object.pruned', names[0])).toMatchObject({ reason: 'PolicyDeleted' });
    expect((await cluster.admin.get(namespaces[1])).metadata.deletionTimestamp).toBeUndefined();
  },
);

test.concurrent("D3: changing a template's apiVersion prunes nothing", async () => {
  const site = await siteIn(cluster);
  const spec = { maxReplicas: 2, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } };
  const at = (version) =>
    site.policy(
      [must(site.object(`autoscaling/${version}`, 'HorizontalPodAutoscaler', 'web', { spec }))],
      all,
    );
  const [before, after] = [await site.settle(at('v1')), await site.settle(at('v2'))].map(
    ({ status }) => status.relatedObjects,
  );
  expect(after).toMatchObject([
    { object: { apiVersion: 'autoscaling/v2' }, properties: before[0].properties },
  ]);
  expect(site.writes({ verb: 'delete' })).toEqual([]);
});

test.concurrent(
  "D3: a namespace that moves from one policy's selector to another's keeps its object",
  async () => {
    const site = await siteIn(cluster, { stage: 'a' });
    const templates = [must(site.configMap('shared', undefined, { namespace: undefined }))];
    const selecting = (stage) =>
      site.policy(
        templates,
        { ...all, namespaceSelector: { include: [site.namespace], matchLabels: { stage } } },
        { name: stage },
      );
    await site.settle(selecting('a'));
    await site.violation(selecting('b'), /has no namespace specified/);
    await cluster.admin.merge(
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: site.namespace } },
      { metadata: { labels: { stage: 'b' } } },
    );
    await site.evaluated(selecting('a'), (policy) => relatedTo(policy).length === 0);
    expect(site.writes({ verb: 'delete' })).toEqual([]);
  },
);

test.concurrent.each([
  [
    'a broken template',
    (site) => must(site.configMap('next', { key: '{{ if }}' })),
    /^failed to parse the template JSON string/,
  ],
  [
    'an unknown kind',
    (site) => must(site.object('example.com/v1', 'Nothing', 'next')),
    /^couldn't find mapping resource/,
  ],
  ['a refused write', (site) => must(site.configMap('NOT A NAME')), /is missing, and cannot be created/],
  [
    'a bad selector',
    (site) =>
      must(site.configMap(undefined), {
        objectSelector: { matchExpressions: [{ key: 'a', operator: 'Is' }] },
      }),
    /^Error parsing provided objectSelector/,
  ],
])('D4: %s prunes nothing, until a clean evaluation', async (_name, broken, message) => {
  const site = await siteIn(cluster);
  await site.settle(site.policy(wanting(site, 'made'), ifCreated));
  expect(relatedTo(await site.violation(site.policy([broken(site)], ifCreated), message))).toContain('made');
  await cluster.audit.untilQuiet({ namespace: site.namespace, ms: 300 });
  expect(await site.configMaps()).toEqual(['made']);
  await site.settle(site.policy(wanting(site, 'next'), ifCreated));
  expect(await site.configMaps()).toEqual(['next']);
});

test.concurrent('D4: a failed prune is remembered until it succeeds', async () => {
  const site = await siteIn(cluster);
  await site.settle(site.policy(wanting(site, 'locked'), ifCreated));
  const allow = await refuse(cluster, site.namespace, ['DELETE'], () =>
    cluster.admin.delete(site.configMap('locked'), { dryRun: ['All'] }),
  );
  const policy = await site.evaluated(
    await cluster.admin.apply(site.policy([], ifCreated)),
    ({ status }) => status.pruning?.state === 'Stuck',
  );
  expect(relatedTo(policy)).toEqual(['locked']);
  await allow();
  expect((await site.settled(policy)).status.pruning).toBeUndefined();
  expect(await site.configMaps()).toEqual([]);
});

test.concurrent('D4: a selector that now matches nothing is no failure', async () => {
  const site = await siteIn(cluster, { stage: 'a' });
  const namespaceSelector = { include: [site.namespace], matchLabels: { stage: 'a' } };
  await site.settle(
    site.policy([must(site.configMap('made', undefined, { namespace: undefined }))], {
      ...ifCreated,
      namespaceSelector,
    }),
  );
  await cluster.admin.merge(
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: site.namespace } },
    { metadata: { labels: { stage: null } } },
  );
  await cluster.untilGone(site.configMap('made'));
});

test.concurrent('D7: DeleteAll never prunes what a template merely saw', async () => {
  const site = await siteIn(cluster);
  await cluster.admin.apply(site.configMap('seen'));
  await cluster.admin.apply(site.configMap('selected', { other: 'data' }, { labels: { pick: 'me' } }));
  const forbidding = must(site.configMap(undefined), {
    complianceType: 'mustnothave',
    objectSelector: { matchLabels: { pick: 'me' } },
  });
  const policy = await site.settle(site.policy([must(site.configMap(undefined)), forbidding], all));
  expect(relatedTo(policy)).toEqual(['seen', 'selected']);
  await site.settle(site.policy([forbidding], all));
  await site.remove(policy);
  expect(await site.configMaps()).toEqual(['seen', 'selected']);
});

test.concurrent('D8: with templates disabled, raw text is plain YAML', async () => {
  const site = await siteIn(cluster);
  const raw = JSON.stringify([must(site.configMap('made', { key: '{{ `text` }}' }))]);
  await site.settle(site.policy(raw, all));
  const annotations = { 'policy.open-cluster-management.io/disable-templates': 'true' };
  await cluster.admin.apply(site.policy(raw, all, { annotations }));
  await cluster.untilObject(site.configMap('made'), ({ data }) => data.key === '{{ `text` }}');
  expect(site.writes({ verb: 'delete' })).toEqual([]);
});

test.concurrent('D8: every selected namespace gets its own rendered name', async () => {
  const [site, second] = [await siteIn(cluster), await siteIn(cluster)];
  const template = must(site.configMap('for-{{ .ObjectNamespace }}', undefined, { namespace: undefined }));
  await site.settle(
    site.policy([template], { namespaceSelector: { include: [site.namespace, second.namespace] } }),
  );
  for (const { namespace, configMaps } of [site, second])
    expect(await configMaps()).toEqual([`for-${namespace}`]);
});

test.concurrent.each(['a change', 'a deletion'])(
  '%s past --max-prune holds until the command in status is run',
  async (occasion) => {
    const site = await siteIn(cluster);
    const policy = await site.settle(site.policy(wanting(site, 'a', 'b', 'c', 'd'), ifCreated));
    await (occasion === 'a change'
      ? cluster.admin.apply(site.policy([], ifCreated))
      : cluster.admin.delete(policy));
    const { status } = await cluster.untilObject(policy, (held) => held.status.pruning?.state === 'Held');
    expect(status.pruning.message).toMatch(/^Pruning would delete 4 objects, and the limit is 3/);
    expect((await site.untilEvents('PruneHeld'))[0].type).toBe('Warning');
    await until(
      'the gauge shows it',
      async () => (await metric('tessera_policy_prune_held', { policy_namespace: site.namespace })) === 1,
    );
    expect(await site.configMaps()).toHaveLength(4);

    await cluster.kubectl(status.pruning.message.split('kubectl ')[1].split(' '));
    await until('they are pruned', async () => (await site.configMaps()).length === 0);
  },
);

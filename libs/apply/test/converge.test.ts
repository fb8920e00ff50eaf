import { ConvergeMemory, RECORD_ANNOTATION, Writer, converge, withAppliedHash } from '@tessera/apply';
import { ConfigMaps, Deployments, Jobs, Services, isOwnedBy } from '@tessera/objects';
import { asRestored, useCluster } from '@tessera/testing';

const cluster = useCluster({ node: true });
const template = (env, volumes = []) => ({
  metadata: { labels: { app: 'web' } },
  spec: {
    containers: [
      {
        name: 'web',
        image: 'example.test/web:1',
        env: env.map((name) => ({ name, value: 'hush' })),
        volumeMounts: volumes.map((name) => ({ name, mountPath: `/${name}` })),
      },
    ],
    volumes: volumes.map((name) => ({ name, configMap: { name } })),
  },
});
const names = (list = []) => list.map(({ name }) => name).sort();

/** One owner in a namespace of its own, and a controller that runs its plans when told to. */
async function open() {
  const { admin } = cluster;
  const namespace = await cluster.namespace();
  const client = cluster.client();
  const site = { namespace, writes: 0, memory: new ConvergeMemory(), alive: true, owner: undefined };
  const writer = new Writer(client, 'us', { fence: () => void site.writes++ });
  const newOwner = async (name = 'owner') => {
    const owner = { apiVersion: 'v1', kind: 'Secret', metadata: { namespace, name } };
    await admin.delete(owner);
    site.owner = await admin.create(owner);
    site.memory = new ConvergeMemory();
  };
  await newOwner();
  const step = (kind, apiVersion, content, { labels = {}, annotations = undefined } = {}) => {
    const { name, uid } = site.owner.metadata;
    const ownerReferences = [{ apiVersion: 'v1', kind: 'Secret', name, uid, controller: true }];
    const metadata = {
      namespace,
      name: 'web',
      labels: { of: name, ...labels },
      annotations,
      ownerReferences,
    };
    return { action: 'apply', kind, body: { apiVersion, kind: kind.kind, metadata, ...content } };
  };
  async function run(planned) {
    const { kind, name = planned.body.metadata } = planned;
    const live = await client.get(kind, name);
    const inventory = {
      owned: () => [],
      serves: () => true,
      cached: () => (live?.metadata.labels?.of ? live : undefined),
      lookUp: () => client.get(kind, name),
      expectsTaken: () => true,
      ownership: (_, object) => (isOwnedBy(object, site.owner) ? 'ours' : 'foreign'),
      mayPrune: async () => true,
      claimant: { owner: site.owner, labels: () => ['of'], isAlive: async () => site.alive },
    };
    return converge([planned], { writer, inventory, memory: site.memory });
  }
  return Object.assign(site, {
    writer,
    newOwner,
    run,
    async settle(planned) {
      for (let tries = 1; ; tries++) {
        const changes = await run(planned).catch((error) => {
          if (error.name !== 'StaleError' || tries === 20) throw error;
        });
        if (changes) return changes[0];
      }
    },
    configMap: (data, metadata?) => step(ConfigMaps, 'v1', { data }, metadata),
    service: (ports) =>
      step(Services, 'v1', { spec: { ports: ports.map((port) => ({ name: 'http', port })) } }),
    deployment: (env, volumes?) =>
      step(Deployments, 'apps/v1', {
        spec: { replicas: 0, selector: { matchLabels: { app: 'web' } }, template: template(env, volumes) },
      }),
    job() {
      const spec = { suspend: true, template: { spec: { ...template([]).spec, restartPolicy: 'Never' } } };
      return { ...step(Jobs, 'batch/v1', { spec }), action: 'create' };
    },
    /** Loses the object and its owner, and makes both again. */
    async restore(object, metadata = {}) {
      const saved = asRestored(await admin.get(object));
      await admin.delete(object, { propagationPolicy: 'Background' });
      await cluster.untilGone(object);
      await newOwner();
      return admin.create({ ...saved, metadata: { ...saved.metadata, ...metadata } }, { manager: 'velero' });
    },
  });
}

const neighbours = {
  template: {
    metadata: { annotations: { 'kubectl.kubernetes.io/restartedAt': 'then' } },
    spec: {
      containers: [{ name: 'mesh', image: 'mesh', volumeMounts: [{ name: 'certs', mountPath: '/certs' }] }],
      volumes: [{ name: 'certs', emptyDir: {} }],
    },
  },
};
const addNeighbours = ({ apiVersion, kind, metadata: { namespace, name } }) =>
  cluster.admin.apply(
    { apiVersion, kind, metadata: { namespace, name }, spec: neighbours },
    { manager: 'mesh' },
  );

function expectPod({ spec: { template } }, env) {
  expect(names(template.spec.containers)).toEqual(['mesh', 'web']);
  expect(names(template.spec.containers.find(({ name }) => name === 'web').env)).toEqual(env);
  expect(names(template.spec.volumes)).toEqual(['certs']);
  expect(template.metadata.annotations).toEqual(neighbours.template.metadata.annotations);
}

describe.each([
  ['with a record', (site, step) => site.settle(step)],
  ['from before records', (site, { kind, body }) => site.writer.create(kind, withAppliedHash(body))],
])('a restored object %s', (_, make) => {
  test.concurrent('is taken back with its pod template as it was', async () => {
    const site = await open();
    const step = site.deployment(['A'], ['config']);
    await make(site, step);
    await addNeighbours(step.body);
    const restored = await site.restore(step.body);
    const { object } = await site.settle(site.deployment(['A'], ['config']));
    expect(object.metadata.uid).toBe(restored.metadata.uid);
    expect(isOwnedBy(object, site.owner)).toBe(true);
    expect(object.spec).toEqual(restored.spec);
    site.writes = 0;
    await site.settle(site.deployment(['A'], ['config']));
    expect(site.writes).toBe(0);
  });

  test.concurrent("loses what the plan has dropped, and keeps others' additions", async () => {
    const site = await open();
    const step = site.deployment(['A', 'OLD'], ['old']);
    await make(site, step);
    await addNeighbours(step.body);
    await site.restore(step.body);
    expectPod((await site.settle(site.deployment(['A', 'NEW']))).object, ['A', 'NEW']);
  });

  test.concurrent('gets a port under another number', async () => {
    const site = await open();
    await make(site, site.service([80]));
    await site.restore(site.service([80]).body);
    expect((await site.settle(site.service([81]))).object.spec.ports).toMatchObject([{ port: 81 }]);
  });

  test.concurrent('is refused to another owner', async () => {
    const site = await open();
    await make(site, site.configMap({ a: '1' }));
    const restored = await site.restore(site.configMap({}).body);
    await site.newOwner('other');
    expect(await site.settle(site.configMap({ a: '2' }))).toMatchObject({ reason: 'NameTaken' });
    expect(await cluster.admin.get(restored)).toEqual(restored);
  });
});

test.concurrent('keys, labels and annotations go after a restore, and only ours', async () => {
  const site = await open();
  const old = { old: 'x' };
  const { object } = await site.settle(site.configMap({ a: '1', ...old }, { labels: old, annotations: old }));
  const theirs = { theirs: 'y' };
  await cluster.admin.merge(object, { data: theirs, metadata: { labels: theirs, annotations: theirs } });
  await site.restore(object);
  const { data, metadata } = (await site.settle(site.configMap({ a: '1' }))).object;
  expect([data, metadata.labels]).toEqual([
    { a: '1', ...theirs },
    { of: 'owner', ...theirs },
  ]);
  expect(Object.keys(metadata.annotations)).toEqual(['tessera.dev/applied', RECORD_ANNOTATION, 'theirs']);
});

test.concurrent('a stale ownerReference is replaced', async () => {
  const site = await open();
  const { object } = await site.settle(site.configMap({ a: '1' }));
  // The garbage collector spares an object that has one living owner.
  const { uid } = (
    await cluster.admin.get({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: site.namespace } })
  ).metadata;
  const anchor = { apiVersion: 'v1', kind: 'Namespace', name: site.namespace, uid };
  await site.restore(object, { ownerReferences: [anchor, ...object.metadata.ownerReferences] });
  const { metadata } = (await site.settle(site.configMap({ a: '1' }))).object;
  expect(metadata.ownerReferences.map((one) => one.uid)).toEqual([uid, site.owner.metadata.uid]);
});

test.concurrent.each(['create', 'keep'])(
  'a restored Job is taken back by a step to %s it',
  async (action) => {
    const site = await open();
    const { object } = await site.settle(site.job());
    const restored = await site.restore(object);
    await site.settle({ ...site.job(), action, name: object.metadata });
    expect((await cluster.admin.get(object)).metadata).toMatchObject({
      uid: restored.metadata.uid,
      ownerReferences: [{ uid: site.owner.metadata.uid, controller: true }],
    });
  },
);

test.concurrent('an owner that is being deleted takes nothing back', async () => {
  const site = await open();
  const { object } = await site.settle(site.configMap({ a: '1' }));
  const orphan = await cluster.admin.merge(object, { metadata: { ownerReferences: null } });
  site.alive = false;
  await expect(site.run(site.configMap({ a: '1' }))).rejects.toThrow('the owner is being deleted');
  expect(await cluster.admin.get(object)).toEqual(orphan);
});

test.concurrent('nor does it make again what the garbage collector has taken', async () => {
  const site = await open();
  const { object } = await site.settle(site.configMap({ a: '1' }));
  await cluster.admin.delete(object);
  site.alive = false;
  await expect(site.run(site.configMap({ a: '1' }))).rejects.toThrow('the owner is being deleted');
  expect(await cluster.admin.get(object)).toBeUndefined();
});

test.concurrent.each([
  ['a reset of managedFields', () => [{}]],
  ['the loss of our entry', (entries) => entries.filter(({ manager }) => manager !== 'us')],
])('after %s a new plan still removes the old one', async (_, damage) => {
  const site = await open();
  const { object } = await site.settle(site.deployment(['A', 'OLD'], ['old']));
  const { metadata } = await addNeighbours(object);
  await cluster.admin.merge(object, { metadata: { managedFields: damage(metadata.managedFields) } });
  site.memory = new ConvergeMemory();
  expectPod((await site.settle(site.deployment(['A']))).object, ['A']);
});

test.concurrent.each(['undo', 'replace'])('kubectl %s is undone', async (command) => {
  const site = await open();
  const { object } = await site.settle(site.deployment(['A', 'OLD'], ['old']));
  await addNeighbours(object);
  const untilSeen = () =>
    cluster.untilObject(object, ({ metadata, status }) => status.observedGeneration === metadata.generation);
  const {
    metadata: { resourceVersion, managedFields, ...metadata },
    ...saved
  } = await untilSeen();
  await site.settle(site.deployment(['A']));
  await untilSeen();
  if (command === 'undo') await cluster.kubectl(['rollout', 'undo', '-n', site.namespace, 'deployment/web']);
  else await cluster.kubectl(['replace', '-f', '-'], JSON.stringify({ ...saved, metadata }));
  expect(names((await cluster.admin.get(object)).spec.template.spec.volumes)).toContain('old');
  site.memory = new ConvergeMemory();
  expectPod((await site.settle(site.deployment(['A']))).object, ['A']);
});

test.concurrent('an upgrade adds the record, and changes nothing else', async () => {
  const site = await open();
  const step = site.deployment(['A']);
  const patch = [
    { op: 'replace', path: '/spec/template/spec/containers/0/image', value: 'mirror.test/web:1' },
  ];
  const { namespace } = site;
  await cluster.webhook({
    namespace,
    resources: ['deployments'],
    operations: ['CREATE'],
    review: () => ({ patch }),
  });
  await site.writer.create(step.kind, withAppliedHash(step.body));
  const before = await addNeighbours(step.body);
  expect(before.spec.template.spec.containers[0].image).toBe('mirror.test/web:1');
  expect(await site.settle(step)).toMatchObject({ result: 'unchanged' });
  const after = await cluster.admin.get(before);
  expect(after.spec).toEqual(before.spec);
  expect(after.metadata.annotations).toHaveProperty([RECORD_ANNOTATION]);
});

test.concurrent.each([
  ['changes a field', (live) => cluster.admin.merge(live, { data: { a: 'theirs' } })],
  ['deletes the object', (live) => cluster.admin.delete(live)],
  ['strips the label', (live) => cluster.admin.merge(live, { metadata: { labels: null } })],
  ['strips the owner', (live) => cluster.admin.merge(live, { metadata: { ownerReferences: null } })],
])('a rival that %s is answered at once, then slowly, and holds up no new plan', async (_, attack) => {
  const site = await open();
  const { object } = await site.settle(site.configMap({ a: '1' }));
  site.writes = 0;
  const started = performance.now();
  for (let round = 0; round < 12; round++) {
    await attack(object);
    expect(await site.settle(site.configMap({ a: '1' }))).toHaveProperty('object');
    if (round === 0) expect(site.writes).toBe(1);
  }
  const due = [0, 500, 2000, 6000, 14_000, 30_000].filter((ms) => ms <= performance.now() - started);
  expect(site.writes).toBeLessThanOrEqual(due.length);
  await site.settle(site.configMap({ a: '2' }));
  expect((await cluster.admin.get(object)).data).toEqual({ a: '2' });
});

const container = '/spec/template/spec/containers/0';
test.concurrent.each([
  ['changes a value', { op: 'add', path: `${container}/image`, value: 'mirror.example.test/web:1' }, 0],
  ['replaces list items', { op: 'add', path: `${container}/env`, value: [{ name: 'THEIRS' }] }, 0],
  ['drops the labels', { op: 'add', path: '/metadata/labels', value: {} }, 0],
  ['drops the owner', { op: 'add', path: '/metadata/ownerReferences', value: [] }, 0],
  ['replaces the annotations', { op: 'add', path: '/metadata/annotations', value: { by: 'webhook' } }, 1],
  ['drops managedFields', { op: 'add', path: '/metadata/managedFields', value: [] }, 1],
])('a webhook that %s causes no write at rest', async (_, change, onRestart) => {
  const site = await open();
  const review = ({ userInfo }) => (userInfo.username.includes('controller') ? {} : { patch: [change] });
  await cluster.webhook({ namespace: site.namespace, resources: ['deployments'], review });
  const step = site.deployment(['A']);
  await site.settle(step);
  await cluster.untilObject(
    step.body,
    ({ metadata, status }) => status.observedGeneration === metadata.generation,
  );
  site.writes = 0;
  expect(await site.settle(step)).toMatchObject({ result: 'unchanged' });
  expect(site.writes).toBe(0);
  site.memory = new ConvergeMemory();
  for (let look = 0; look < 3; look++) await site.settle(step);
  expect(site.writes).toBeLessThanOrEqual(onRestart);
});

test.concurrent.each([404, 409, 422])("a webhook's %i is a refusal", async (code) => {
  const site = await open();
  const { object } = await site.settle(site.configMap({ a: '1' }));
  const operations = ['CREATE', 'UPDATE', 'DELETE'];
  const review = () => ({ deny: { code, message: 'not today' } });
  await cluster.webhook({
    namespace: site.namespace,
    resources: ['configmaps', 'services'],
    operations,
    review,
  });
  const refused = { reason: 'WriteRefused', message: expect.stringContaining('not today') };
  expect(await site.run(site.configMap({ a: '2' }))).toMatchObject([refused]);
  expect(await site.run(site.service([80]))).toMatchObject([refused]);
  await expect(site.writer.addFinalizer(ConfigMaps, object, 'example.test/a')).rejects.toThrow('not today');
  await expect(site.writer.delete(ConfigMaps, object)).rejects.toThrow('not today');
});

import { StaleError, Writer, everythingOf, isApplied, withAppliedHash } from '@tessera/apply';
import { ConfigMaps, defineKind } from '@tessera/objects';
import { openDefinition, useCluster } from '@tessera/testing';

const Things = defineKind('example.test/v1', 'Thing', 'things');
const cluster = useCluster({ crds: () => [openDefinition('example.test/v1', 'Thing', 'things')] });
let writer;
beforeAll(() => {
  writer = new Writer(cluster.client(), 'us');
});

const configMap = (name, data = { a: '1' }) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { namespace: 'default', name },
  data,
});
const thing = (name, metadata = {}) => ({
  apiVersion: 'example.test/v1',
  kind: 'Thing',
  metadata: { namespace: 'default', name, ...metadata },
  spec: { weight: 0 },
});

/** Returns the object as it was before somebody deleted it and made it again. */
async function recreated(object) {
  const old = await cluster.admin.create(object);
  await cluster.admin.delete(object);
  await cluster.admin.create(object);
  return old;
}

describe.each([
  ['a built-in kind', ConfigMaps, configMap],
  ['a custom resource', Things, thing],
])('on %s', (_, kind, make) => {
  test('create makes a missing object by apply', async () => {
    const created = await writer.create(kind, make('new'));
    expect(created.metadata.managedFields).toMatchObject([{ manager: 'us', operation: 'Apply' }]);
  });

  test("create does not adopt a stranger's object", async () => {
    const theirs = await cluster.admin.create(make('taken'));
    expect(await writer.create(kind, make('taken'))).toBeUndefined();
    expect(await cluster.admin.get(theirs)).toEqual(theirs);
  });

  test('apply does not re-create a deleted object', async () => {
    const live = await cluster.admin.create(make('deleted'));
    await cluster.admin.delete(live);
    await expect(writer.apply(kind, live, make('deleted'))).rejects.toThrow(StaleError);
    expect(await cluster.admin.get(live)).toBeUndefined();
  });

  test.each(['apply', 'replace', 'delete'])('%s spares a successor of the same name', async (method) => {
    const old = await recreated(make(method));
    const successor = await cluster.admin.get(old);
    await expect(writer[method](kind, old, make(method))).rejects.toThrow(StaleError);
    expect(await cluster.admin.get(old)).toEqual(successor);
  });
});

test('deleting what has gone is no error', async () => {
  const live = await cluster.admin.create(configMap('twice'));
  expect([await writer.delete(ConfigMaps, live), await writer.delete(ConfigMaps, live)]).toEqual([
    true,
    false,
  ]);
});

test("status is not written to a successor's", async () => {
  const old = await recreated(thing('status'));
  await expect(writer.applyStatus(Things, old, { seen: true })).rejects.toThrow(StaleError);
});

test('empty metadata lists do not move the resourceVersion', async () => {
  const live = await writer.create(Things, thing('quiet'));
  const again = await writer.apply(
    Things,
    live,
    thing('quiet', { labels: {}, finalizers: [], ownerReferences: [] }),
  );
  expect(again.metadata.resourceVersion).toBe(live.metadata.resourceVersion);
});

test("a stranger's finalizer that got in first is not lost", async () => {
  const seen = await cluster.admin.create(thing('race'));
  const current = await cluster.admin.merge(seen, { metadata: { finalizers: ['example.test/theirs'] } });
  await expect(writer.addFinalizer(Things, seen, 'example.test/ours')).rejects.toThrow(StaleError);
  const { metadata } = await writer.addFinalizer(Things, current, 'example.test/ours');
  expect(metadata).toMatchObject({ finalizers: ['example.test/theirs', 'example.test/ours'], generation: 1 });
});

test('a finalizer is added past a change that leaves the spec alone, and not past an edit', async () => {
  const seen = await cluster.admin.create(thing('busy'));
  await cluster.admin.merge(seen, { metadata: { annotations: { note: 'new' } } });
  const held = await writer.addFinalizer(Things, seen, 'example.test/ours');
  expect(held.metadata.finalizers).toEqual(['example.test/ours']);
  await cluster.admin.merge(seen, { spec: { weight: 1 } });
  await expect(writer.addFinalizer(Things, held, 'example.test/more')).rejects.toThrow(StaleError);
});

test('releasing a finalizer never removes the one that has moved into its place', async () => {
  const seen = await cluster.admin.create(
    thing('moved', { finalizers: ['example.test/a', 'example.test/ours', 'example.test/b'] }),
  );
  const current = await cluster.admin.jsonPatch(seen, [{ op: 'remove', path: '/metadata/finalizers/0' }]);
  await expect(writer.removeFinalizer(Things, seen, 'example.test/ours')).rejects.toThrow(StaleError);
  expect((await writer.removeFinalizer(Things, current, 'example.test/ours')).metadata.finalizers).toEqual([
    'example.test/b',
  ]);
});

test("after a takeover, an apply removes what only the old manager set, and keeps a stranger's", async () => {
  const old = await new Writer(cluster.client(), 'old').post(
    ConfigMaps,
    configMap('takeover', { a: '1', stale: '2' }),
  );
  const live = await writer.takeOver(
    ConfigMaps,
    await cluster.admin.merge(old, { data: { theirs: '3' } }),
    everythingOf('old'),
  );
  expect((await writer.apply(ConfigMaps, live, configMap('takeover'))).data).toEqual({ a: '1', theirs: '3' });
});

test('between a takeover and the next apply, an object does not count as applied', async () => {
  const body = withAppliedHash(configMap('interrupted'));
  await writer.create(ConfigMaps, body);
  const edited = await cluster.admin.merge(body, { data: { stale: '2' } }, { manager: 'old' });
  const taken = await writer.takeOver(ConfigMaps, edited, everythingOf('old'));
  expect(isApplied(taken, body, 'us')).toBe(false);
  expect((await writer.apply(ConfigMaps, taken, body)).data).toEqual({ a: '1' });
});

test('a closed fence stops the request', async () => {
  const fence = () => {
    throw new StaleError('not ours');
  };
  await expect(
    new Writer(cluster.client(), 'us', { fence }).create(ConfigMaps, configMap('fenced')),
  ).rejects.toThrow('not ours');
  expect(await cluster.admin.get(configMap('fenced'))).toBeUndefined();
});

import { until } from '@tessera/testing';
import { PARENT, TYPE, actionsOn, configMap, namespace, subNamespace } from '../fixtures';

/** The controller reaches the server through `proxy`, which can hold its caches back. */
export function staleCacheScenarios(cluster, proxy) {
  const { root, child, family, sub, label, labelsOf, untilLabel, untilData } = actionsOn(cluster);
  const holdNamespaces = () => proxy().holdWatches({ path: /\/namespaces$/ });
  afterEach(() => proxy().heal());

  test('the webhook admits a child of a root that was labelled a moment ago', async () => {
    const parent = await cluster.namespace();
    holdNamespaces();
    await label(parent, { [TYPE]: 'root' });
    await expect(child(parent)).resolves.toBeDefined();
  });

  test('the webhook admits a SubNamespace in a root that was labelled a moment ago', async () => {
    const parent = await cluster.namespace();
    holdNamespaces();
    await label(parent, { [TYPE]: 'root' });
    await expect(cluster.admin.create(subNamespace(parent, 'prompt'))).resolves.toBeDefined();
  });

  test('the webhook lets a root go whose child left a moment ago', async () => {
    const [parent, name] = await family({ team: 'a' });
    await untilLabel(name, 'team', 'a');
    holdNamespaces();
    await label(name, { [PARENT]: null });
    await expect(label(parent, { [TYPE]: null })).resolves.toBeDefined();
  });

  test('the webhook keeps a root that got a child a moment ago', async () => {
    const parent = await root();
    holdNamespaces();
    await child(parent);
    await expect(label(parent, { [TYPE]: null })).rejects.toThrow('must stay a root');
  });

  test('the webhook refuses, with the cause, when it cannot read', async () => {
    const parent = await root();
    proxy().on({ method: 'GET', path: `/namespaces/${parent}` }, { do: 'answer', code: 500 });
    await expect(child(parent)).rejects.toThrow('the namespaces could not be read');
  });

  test('a namespace that was moved a moment ago survives its old SubNamespace', async () => {
    const [from, to] = [await root(), await root()];
    const name = await sub(from);
    holdNamespaces();
    await label(name, { [PARENT]: to });
    await cluster.admin.delete(subNamespace(from, name));
    await cluster.untilGone(subNamespace(from, name));
    expect((await cluster.admin.get(namespace(name))).metadata.deletionTimestamp).toBeUndefined();
  });

  test('a stale cache does not undo a move', async () => {
    const [from, to] = [await root(), await root()];
    const name = await sub(from);
    const since = await cluster.audit.untilQuiet({ ms: 200, name });
    holdNamespaces();
    await label(name, { [PARENT]: to });
    await cluster.admin.merge(subNamespace(from, name), { spec: { labels: { stage: 'dev' } } });
    await cluster.audit.untilWrites(1, { since, name, resource: 'namespaces', code: 409 });
    expect((await labelsOf(name))[PARENT]).toBe(to);
  });

  test("a copy is not deleted because the cache lacks its new source's object", async () => {
    const [[from, name], to] = [await family(), await root()];
    await cluster.admin.create(configMap(from, 'update', { a: '1' }));
    const copy = await cluster.untilObject(configMap(name));
    await cluster.audit.untilQuiet({ ms: 200, namespace: name });
    const release = proxy().holdWatches({ path: '/configmaps' });
    await cluster.admin.create(configMap(to, 'update', { a: '2' }));
    await label(name, { [PARENT]: to });
    await until(
      'it looks again',
      () => cluster.audit.requests({ namespace: to, verb: 'get', name: 'settings' })[0],
    );
    release();
    expect((await untilData(copy, { a: '2' })).metadata.uid).toBe(copy.metadata.uid);
  });

  test("a create copy never overwrites a tenant's object that the cache lacks", async () => {
    const [parent, name] = [await root(), await cluster.namespace()];
    await cluster.admin.create(configMap(parent, 'create', { a: '1' }));
    await cluster.untilObject(configMap(await child(parent)));
    proxy().holdWatches({ path: '/configmaps' });
    const mine = await cluster.admin.create(configMap(name, undefined, { a: 'mine' }));
    await label(name, { [PARENT]: parent });
    await cluster.audit.untilWrites(1, { namespace: name, name: 'settings', code: 409 });
    expect(await cluster.admin.get(mine)).toEqual(mine);
  });
}

import { setTimeout as sleep } from 'node:timers/promises';
import { Cache, Completion, Informer, isOutline } from '@tessera/kube';
import { ConfigMaps, defineKind } from '@tessera/objects';
import { openDefinition, until, useCluster } from '@tessera/testing';

const cluster = useCluster({ crds: () => [] });
const running = [];
afterAll(() => running.forEach((part) => part.stop()));

const label = (object) => object && `${object.metadata.name}=${object.data?.value}`;
const untilSynced = (informer) => until('it has synced', () => informer.synced);

/** An informer on the ConfigMaps of a new namespace, behind its own proxy, and not yet started. */
async function scene({ source = {}, client = {}, options = {}, part = undefined } = {}) {
  const [namespace, proxy] = [await cluster.namespace(), await cluster.proxy()];
  const [changes, errors] = [[], []];
  const informer = new Informer(
    cluster.client({ via: proxy, ...client }),
    { kind: ConfigMaps, namespace, ...source },
    { onError: (_source, error) => errors.push(error), ...options },
    part,
  );
  running.push(informer);
  informer.onChange((before, after) => changes.push([label(before), label(after)]));
  const ref = (name, labels) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name, namespace, labels },
  });
  return {
    proxy,
    informer,
    changes,
    errors,
    lists: () => proxy.requests({ watch: false }),
    put: (name, value, labels) => cluster.admin.apply({ ...ref(name, labels), data: { value } }),
    remove: (name) => cluster.admin.delete(ref(name)),
    start: () => (informer.start(), until('it watches', () => proxy.openWatches().length)),
    holds: (...labels) =>
      until('the copy is right', () => (expect(informer.list().map(label).sort()).toEqual(labels), true)),
  };
}

/** A part that leaves out the `lanes` of a label, and outlines the objects that are not `whole`. */
async function partScene({ lanes = [], whole = () => true }) {
  const share = { lanes, whole };
  const part = {
    known: Promise.resolve(),
    leftOut: { label: 'lane', values: () => new Set(share.lanes) },
    needsWhole: ({ metadata }) => share.whole(metadata.name),
    outline: ({ data, ...rest }) => rest,
  };
  const made = await scene({ part });
  const change = (to) => (Object.assign(share, to), made.informer.repart());
  return { ...made, change, completion: new Completion(made.informer, part) };
}

describe('an informer of a part', () => {
  test.concurrent('is sent nothing of other lanes, and all that has no lane', async () => {
    const { proxy, changes, put, start, holds } = await partScene({ lanes: ['y'] });
    await Promise.all([put('mine', '1', { lane: 'x' }), put('theirs', '1', { lane: 'y' }), put('old', '1')]);
    await start();
    await put('theirs', '2', { lane: 'y' });
    await put('old', '2', { lane: 'x' });
    await holds('mine=1', 'old=2');
    expect(changes.flat().join()).not.toContain('theirs');
    expect(proxy.requests().map(({ query }) => query.labelSelector)).toEqual(Array(2).fill('lane notin (y)'));
  });

  test.concurrent(
    'lists only the lane that it gains, drops the one that it loses, and tells nobody',
    async () => {
      const { informer, changes, lists, put, start, holds, change } = await partScene({ lanes: ['y'] });
      await Promise.all([put('x', '1', { lane: 'x' }), put('y', '1', { lane: 'y' })]);
      await start();
      changes.length = 0;
      change({ lanes: ['x'] });
      expect([informer.list(), informer.lacks('x'), informer.lacks('y')]).toEqual([[], true, true]);
      await holds('y=1');
      expect([informer.lacks('y'), changes]).toEqual([false, []]);
      expect(new Set(lists().map(({ query }) => query.labelSelector))).toEqual(
        new Set(['lane notin (y)', 'lane in (y)']),
      );
      await put('y', '2', { lane: 'y' });
      await holds('y=2');
    },
  );

  test.concurrent('neither misses nor relives what happened while it gained a lane', async () => {
    const { proxy, informer, changes, put, remove, start, holds, change } = await partScene({ lanes: ['y'] });
    await Promise.all([put('x', '1', { lane: 'x' }), put('relabelled', '1')]);
    await start();
    changes.length = 0;
    const run = async () => {
      await put('x', '2', { lane: 'x' });
      for (const value of ['1', '2']) await put('y', value, { lane: 'y' });
      for (const name of ['brief', 'relabelled']) await put(name, '1', { lane: 'y' });
      for (const name of ['brief', 'relabelled']) await remove(name);
      await until("the server's cache has caught up", async () => {
        const { items } = await cluster.client().list(informer.source, undefined, { anyVersion: true });
        return items.map(label).join() === 'x=2,y=2';
      });
    };
    proxy.once({ watch: false }, { do: 'before', run });
    change({ lanes: [] });
    await holds('x=2', 'y=2');
    await put('y', '3', { lane: 'y' });
    await holds('x=2', 'y=3');
    expect(changes.filter((pair) => !pair.join().includes('relabelled'))).toEqual([
      ['x=1', 'x=2'],
      ['y=2', 'y=3'],
    ]);
  });

  test.concurrent('starts its first list over when its part shrinks', async () => {
    const { proxy, informer, lists, put, holds, change } = await partScene({});
    await Promise.all([put('x', '1', { lane: 'x' }), put('y', '1', { lane: 'y' })]);
    const { hits } = proxy.once({ watch: false }, { do: 'silence' });
    informer.start();
    await until('it lists', () => hits.length);
    change({ lanes: ['y'] });
    await holds('x=1');
    expect(lists().map(({ query }) => query.labelSelector)).toEqual([undefined, 'lane notin (y)']);
  });

  test.concurrent('keeps outlines, and fetches one object or, for many, their namespace', async () => {
    const { informer, completion, lists, put, start, change } = await partScene({ whole: () => false });
    const names = ['a', 'b', 'c', 'd', 'e', 'f'];
    const [a, b] = await Promise.all(names.map((name) => put(name, '1')));
    await start();
    const wholes = () =>
      informer
        .list()
        .filter((one) => !isOutline(one))
        .map(label)
        .sort();
    expect([informer.list().length, wholes()]).toEqual([6, []]);
    await completion.complete([a.metadata]);
    expect(wholes()).toEqual(['a=1']);
    change({ whole: (name) => name !== 'a' });
    await completion.complete([b.metadata]);
    expect(wholes()).toEqual(['b=1', 'c=1', 'd=1', 'e=1', 'f=1']);
    expect(lists().map(({ query }) => query.fieldSelector)).toEqual([
      undefined,
      'metadata.name=a',
      undefined,
    ]);
  });

  test.concurrent('lets no fetched object get ahead of the watch', async () => {
    const { proxy, informer, completion, changes, put, start } = await partScene({ whole: () => false });
    const { metadata } = await put('a', '1');
    await start();
    const release = proxy.holdWatches();
    await put('a', '2');
    const run = () => (expect(isOutline(informer.get(metadata))).toBe(true), release());
    proxy.once({ watch: false }, { do: 'after', run });
    await completion.complete([metadata]);
    expect([label(informer.get(metadata)), changes.length]).toEqual(['a=2', 2]);
  });
});

describe('an informer', () => {
  test.concurrent('lists once, then follows each change and keeps its indexes', async () => {
    const { informer, changes, lists, put, remove, start, holds } = await scene();
    const byValue = (object) => object.data.value;
    await put('a', '1');
    await start();
    expect(informer.by(byValue, '1').map(label)).toEqual(['a=1']);
    await put('b', '1');
    await put('b', '2');
    await remove('a');
    await holds('b=2');
    expect(changes).toEqual([
      [undefined, 'a=1'],
      [undefined, 'b=1'],
      ['b=1', 'b=2'],
      ['a=1', undefined],
    ]);
    expect([informer.by(byValue, '1'), informer.by(byValue, '2').map(label)]).toEqual([[], ['b=2']]);
    expect(lists()).toHaveLength(1);
  });

  test.concurrent('drops an object that loses the selected label', async () => {
    const { informer, put, start, holds } = await scene({
      source: { labels: { matchLabels: { mine: 'yes' } } },
    });
    await put('a', '1', { mine: 'yes' });
    await put('b', '1');
    await start();
    expect(informer.list().map(label)).toEqual(['a=1']);
    await put('a', '1');
    await holds();
  });

  test.concurrent('of metadata gets no data, from the list or the watch', async () => {
    const { informer, put, start, holds } = await scene({ source: { metadataOnly: true } });
    await put('a', '1');
    await start();
    await put('b', '1');
    await holds('a=undefined', 'b=undefined');
    expect(informer.list().map(({ kind }) => kind)).toEqual(['ConfigMap', 'ConfigMap']);
  });

  test.concurrent('resumes a reset watch where it was, without a list', async () => {
    const { proxy, informer, errors, lists, put, start, holds } = await scene();
    await start();
    const release = proxy.holdWatches();
    await put('missed', '1');
    proxy.on({ watch: true }, { do: 'reset' }, 2);
    proxy.cutWatches();
    release();
    await holds('missed=1');
    expect(errors.map(({ name }) => name)).toEqual(Array(3).fill('TransportError'));
    expect(informer.error).toBeUndefined();
    expect(lists()).toHaveLength(1);
  });

  test.concurrent('lists again after 410, and tells delete-and-recreate from update', async () => {
    const { proxy, changes, errors, put, remove, start, holds } = await scene();
    for (const name of ['deleted', 'recreated', 'same', 'updated']) await put(name, '1');
    await start();
    changes.length = 0;
    proxy.holdWatches();
    await remove('deleted');
    await remove('recreated');
    await put('recreated', '2');
    await put('updated', '2');
    proxy.expireWatches();
    await holds('recreated=2', 'same=1', 'updated=2');
    expect(changes).toEqual([
      ['deleted=1', undefined],
      ['recreated=1', undefined],
      [undefined, 'recreated=2'],
      ['updated=1', 'updated=2'],
    ]);
    expect(errors).toEqual([]);
  });

  test.concurrent('shows nothing of a list whose second page expired, and starts it again', async () => {
    const { proxy, informer, put, start, holds } = await scene({ client: { pageSize: 2 } });
    for (const name of ['a', 'b', 'c']) await put(name, '1');
    const sizes = new Set();
    proxy.once(({ query }) => 'continue' in query, { do: 'answer', code: 410 });
    proxy.on({ watch: false }, { do: 'before', run: () => sizes.add(informer.list().length) });
    await start();
    await holds('a=1', 'b=1', 'c=1');
    expect([...sizes]).toEqual([0]);
  });

  test.concurrent('waits out the Retry-After of a refused watch', async () => {
    const { proxy, put, start, holds } = await scene();
    proxy.once({ watch: true }, { do: 'answer', code: 429, retryAfter: 1 });
    await start();
    await put('a', '1');
    await holds('a=1');
    const [refused, accepted] = proxy.requests({ watch: true });
    expect(accepted.at - refused.at).toBeGreaterThan(950);
  });

  test.concurrent('backs off while every watch expires at once', async () => {
    const { proxy, lists, start } = await scene();
    proxy.on({ watch: true }, { do: 'expire' }, 4);
    await start();
    expect(lists()[4].at - lists()[3].at).toBeGreaterThan(350);
  });

  test.concurrent('is not synced while its list is forbidden, and says why', async () => {
    const { proxy, informer } = await scene();
    const rule = proxy.on({}, { do: 'answer', code: 403 });
    informer.start();
    expect(await until('it fails', () => informer.error)).toMatchObject({ code: 403 });
    expect(informer.synced).toBe(false);
    rule.remove();
    await untilSynced(informer);
  });

  test.concurrent('gives up a connection that goes silent, and misses nothing', async () => {
    const { proxy, errors, put, start, holds } = await scene({
      client: { timeoutMs: 2000 },
      options: { watchTimeoutSeconds: 1 },
    });
    await start();
    await until('a watch is open', () => proxy.openWatches().length && (proxy.silenceWatches(), true));
    await put('missed', '1');
    await holds('missed=1');
    expect(errors[0].message).toContain('no complete reply');
  });

  test.concurrent(
    'caches an object whole if its trim throws, and goes on past an observer that does',
    async () => {
      const fail = () => {
        throw new Error('bad code');
      };
      const { informer, errors, lists, put, start, holds } = await scene({ source: { trim: fail } });
      informer.onProgress(fail);
      await put('listed', '1');
      await start();
      await put('watched', '1');
      await holds('listed=1', 'watched=1');
      expect(new Set(errors.map(({ message }) => message))).toEqual(new Set(['bad code']));
      expect(lists()).toHaveLength(1);
    },
  );

  test.concurrent('gets past an event that the server keeps failing on, by a list', async () => {
    const { proxy, put, start, holds } = await scene();
    await start();
    proxy.on({ watch: true }, { do: 'answer', code: 500 });
    proxy.cutWatches();
    await put('missed', '1');
    await holds('missed=1');
  });

  test.concurrent('gets past an event that always breaks off, by a list', async () => {
    const { proxy, errors, put, start, holds } = await scene();
    await start();
    proxy.on({ watch: true }, { do: 'answer', code: 200 });
    proxy.cutWatches();
    await put('missed', '1');
    await holds('missed=1');
    expect(errors.length).toBeGreaterThan(0);
  });

  test.concurrent(
    'is stale while its watches open and deliver nothing, and no longer once they do',
    async () => {
      const { proxy, informer, start } = await scene({
        client: { timeoutMs: 2000 },
        options: { watchTimeoutSeconds: 1 },
      });
      await start();
      const release = proxy.holdWatches();
      await until('it is stale', () => informer.stale);
      expect(performance.now() - informer.lastContact).toBeGreaterThan(5000);
      release();
      await until('it is current', () => !informer.stale);
    },
  );

  test.concurrent('tells the other listeners when one throws', async () => {
    const { informer, errors, put, start, holds } = await scene();
    const told = [];
    informer.onChange(() => {
      throw new Error('a bad listener');
    });
    informer.onChange((_before, after) => told.push(label(after)));
    await start();
    await put('a', '1');
    await holds('a=1');
    expect(told).toEqual(['a=1']);
    expect(errors).toMatchObject([{ message: 'a bad listener' }]);
  });
});

describe('a cache', () => {
  let groups = 0;

  /** A synced cache behind its own proxy, and a kind in a new API group whose CRD is not yet there. */
  async function cacheScene() {
    const apiVersion = `g${++groups}.example/v1`;
    const proxy = await cluster.proxy();
    const cache = new Cache(cluster.client({ via: proxy }));
    running.push(cache);
    await untilSynced(cache.definitions);
    return {
      proxy,
      cache,
      apiVersion,
      source: { kind: defineKind(apiVersion, 'Widget', 'widgets'), optional: true },
      crd: openDefinition(apiVersion, 'Widget', 'widgets'),
      widget: { apiVersion, kind: 'Widget', metadata: { name: 'a' } },
    };
  }

  test.concurrent('shares one watch per source, until its last user leaves', async () => {
    const { proxy, cache } = await cacheScene();
    const source = { kind: ConfigMaps, namespace: await cluster.namespace() };
    const informer = cache.acquire(source);
    expect(cache.acquire({ ...source })).toBe(informer);
    cache.release(source);
    await until('it watches', () => proxy.openWatches({ path: 'configmaps' }).length === 1);
    cache.release(source);
    await until('the watch ends', () => proxy.openWatches({ path: 'configmaps' }).length === 0);
  });

  test.concurrent('knows whether it shows a write yet', async () => {
    const { proxy, cache } = await cacheScene();
    const namespace = await cluster.namespace();
    await untilSynced(cache.acquire({ kind: ConfigMaps, namespace }));
    const release = proxy.holdWatches();
    const written = await cluster.admin.apply({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'a', namespace },
    });
    expect(await cache.shows(ConfigMaps, written, 100)).toBe(false);
    release();
    expect(await cache.shows(ConfigMaps, written, 60_000)).toBe(true);
    expect(await cache.movesPast(ConfigMaps, written, 100)).toBe(false);
    await cluster.admin.delete(written);
    expect(await cache.movesPast(ConfigMaps, written, 60_000)).toBe(true);
  });

  test.concurrent('holds objects nested 6,000 deep, from the list and the watch', async () => {
    const { cache, source, crd, widget } = await cacheScene();
    const spec = JSON.parse(`${'{"a":'.repeat(6000)}1${'}'.repeat(6000)}`);
    const create = (name, rest?) =>
      cluster.admin.create({ ...widget, metadata: { name, namespace: 'default' }, ...rest });
    await cluster.admin.define([crd]);
    await create('listed', { spec });
    const informer = cache.acquire(source);
    await until('it is listed', () => informer.list().length === 1);
    await create('watched', { spec });
    await create('after');
    await until('it has all three', () => informer.list().length === 3);
  });

  test.concurrent('asks once about a kind that is not served', async () => {
    const { proxy, cache, source, apiVersion } = await cacheScene();
    const informer = cache.acquire(source);
    await untilSynced(informer);
    for (let look = 0; look < 3; look++) {
      expect(await cache.discovery.find(apiVersion, 'Widget')).toBeUndefined();
      await sleep(500);
    }
    expect(informer.served).toBe(false);
    expect(proxy.requests({ path: apiVersion })).toHaveLength(2);
  });

  test.concurrent('follows a CRD that comes, goes and comes again', async () => {
    const { cache, source, apiVersion, crd, widget } = await cacheScene();
    const informer = cache.acquire(source);
    const found = () => cache.discovery.find(apiVersion, 'Widget');
    for (let round = 0; round < 2; round++) {
      await until('it is absent', async () => informer.synced && !informer.served && !(await found()));
      expect(informer.list()).toEqual([]);
      await cluster.admin.define([crd]);
      await cluster.admin.apply(widget);
      await until('it is cached', () => informer.served && informer.list().length === 1);
      expect(await until('it is discovered', found)).toMatchObject({ plural: 'widgets', namespaced: true });
      await cluster.admin.delete(crd);
      await cluster.untilGone(crd);
    }
  });

  test.concurrent('notices a CRD that came while a 404 was on its way', async () => {
    const { proxy, cache, source, crd } = await cacheScene();
    const defineMeanwhile = async () => {
      await cluster.admin.define([crd]);
      const { metadata } = await cluster.admin.get(crd);
      await until('its events are in', () => cache.definitions.hasSeen(metadata.resourceVersion));
    };
    proxy.once({ path: 'widgets' }, { do: 'after', run: defineMeanwhile });
    const informer = cache.acquire(source);
    await untilSynced(informer);
    expect(informer.served).toBe(true);
  });

  test.concurrent('keeps its copy through a 404 for a kind whose CRD is still there', async () => {
    const { proxy, cache, source, crd, widget } = await cacheScene();
    await cluster.admin.define([crd]);
    await cluster.admin.apply(widget);
    const informer = cache.acquire(source);
    await until('it watches', () => proxy.openWatches({ path: 'widgets' }).length);
    const rule = proxy.on({ path: 'widgets' }, { do: 'answer', code: 404 });
    proxy.cutWatches({ path: 'widgets' });
    await until('the list fails', () => informer.error?.code === 404);
    expect(informer.list()).toHaveLength(1);
    rule.remove();
    await cluster.admin.apply({ ...widget, metadata: { name: 'b' } });
    await until('it follows again', () => informer.list().length === 2);
  });

  test.concurrent('does not take a failed discovery for an absent kind', async () => {
    const { proxy, cache } = await cacheScene();
    proxy.once({ path: '/apis/apps/v1' }, { do: 'answer', code: 500 });
    await expect(cache.discovery.find('apps/v1', 'Deployment')).rejects.toMatchObject({ code: 500 });
    expect(await cache.discovery.find('apps/v1', 'Deployment')).toMatchObject({ plural: 'deployments' });
  });
});

describe('across a restart of the API server', () => {
  test('an informer keeps its copy, then catches up', async () => {
    running.splice(0).forEach((part) => part.stop());
    const { proxy, informer, changes, put, remove, start, holds } = await scene();
    await put('kept', '1');
    await put('old', '1');
    await start();
    proxy.holdWatches();
    await remove('old');
    await cluster.plane.apiServer.kill();
    await until('it notices', () => informer.error);
    expect(informer.list().map(label)).toEqual(['kept=1', 'old=1']);
    proxy.heal();
    await cluster.plane.apiServer.start();
    await put('new', '1');
    await holds('kept=1', 'new=1');
    expect(changes.flat().filter((name) => name === 'kept=1')).toHaveLength(1);
  });
});

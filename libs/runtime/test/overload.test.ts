import { until, useCluster } from '@tessera/testing';
import { crds, widget, widgetController } from './fixture';

const cluster = useCluster({ crds });
const RENEWALS = { method: 'PATCH', path: '/leases/' };
let options;
let proxy;
let controller;
beforeAll(async () => {
  proxy = await cluster.proxy();
  options = { ...(await widgetController(cluster)), via: proxy };
  controller = await cluster.startController('widgets', options);
});

const untilShare = (share) =>
  until(
    `it uses ${share} of its workers`,
    async () => (await controller.metric('tessera_worker_share')) === share,
  );
const logged = (replica, text) => replica.logs().filter(({ msg }) => msg.includes(text));

test('a server that is behind on every write is sent fewer at once, until it has caught up', async () => {
  const namespaces = await Promise.all(Array.from({ length: 8 }, () => cluster.namespace()));
  const late = proxy.on(RENEWALS, { do: 'delay', ms: 1500 });
  await untilShare(1 / 8);

  let catchUp;
  const caughtUp = new Promise((resolve) => (catchUp = resolve));
  const waiting = proxy.on({ write: true, path: '/configmaps' }, { do: 'before', run: () => caughtUp });
  const widgets = await Promise.all(namespaces.map((name) => cluster.admin.apply(widget(name, 'w'))));
  await until('four have begun', () => waiting.hits.length >= 4);
  await until(
    'the reconciles have taken longer than one that hangs may',
    async () => (await controller.metric('workqueue_longest_running_processor_seconds')) > 4,
  );
  // Two workers, and the two namespaces that may just have a bad webhook.
  expect(waiting.hits).toHaveLength(4);

  late.remove();
  catchUp();
  for (const each of widgets) await cluster.untilCondition(each, 'Made');
  await untilShare(1);
});

const untilLeasesAreOlder = (ms) =>
  until(`no Lease was renewed for ${ms} ms`, async () => {
    const leases = await cluster.admin.list('coordination.k8s.io/v1', 'Lease', 'tessera-system');
    return leases.every(({ spec }) => Date.now() - Date.parse(spec.renewTime) > ms);
  });

test('a lone replica that was frozen lists again, although nobody has removed its Lease', async () => {
  controller.pause();
  await untilLeasesAreOlder(12_000);
  controller.resume();
  await until('it says so', () => logged(controller, 'listing everything again').length > 0);
  await cluster.untilCondition(await cluster.admin.apply(widget('default', 'thawed')), 'Made');
});

test('replicas whose renewals all come too late keep their Leases and their caches', async () => {
  const replicas = [controller, await cluster.startController('widgets', options)];
  await until('they share the keys', async () => (await controller.metric('tessera_replicas')) === 2);
  await cluster.audit.untilQuiet({ ms: 500 });
  const lists = () => proxy.requests({ method: 'GET', path: '/configmaps', watch: false }).length;
  const listed = lists();
  const refusal = proxy.on(RENEWALS, { do: 'answer', code: 429, retryAfter: 1 });
  await untilLeasesAreOlder(16_000);
  refusal.remove();

  for (const replica of replicas) await until('it is back', () => logged(replica, 'renewed late').length > 0);
  await cluster.untilCondition(await cluster.admin.apply(widget('default', 'after')), 'Made');
  expect(replicas.flatMap((replica) => logged(replica, 'removed a replica'))).toEqual([]);
  expect(lists()).toBe(listed);
});

import { BUCKET_LABEL } from '@tessera/objects';
import { until, useCluster } from '@tessera/testing';
import { configMap, crds, widget, widgetController } from './fixture';

const cluster = useCluster({ crds });
const NAMES = Array.from({ length: 40 }, (_, index) => `w${index}`);
let options;
let first;
let second;
let proxy;

const keysOf = (replica) => replica.metric('tessera_keys_owned');
const untilShared = () =>
  until('both have a share', async () => {
    const shares = await Promise.all([first, second].map(keysOf));
    return Math.min(...shares) > 0 && shares[0] + shares[1] === NAMES.length && shares;
  });

async function setAll(value) {
  await Promise.all(NAMES.map((name) => cluster.admin.apply(widget('default', name, { data: { value } }))));
}

function untilAll(value) {
  return until(`all are at ${value}`, async () => {
    const [maps, widgets] = await Promise.all([
      cluster.admin.list('v1', 'ConfigMap', 'default'),
      cluster.admin.list('example.test/v1', 'Widget'),
    ]);
    const reported = widgets.every(
      ({ metadata, status }) => status?.conditions[0].observedGeneration === metadata.generation,
    );
    return reported && maps.filter(({ data }) => data.value === value).length === NAMES.length;
  });
}

beforeAll(async () => {
  options = await widgetController(cluster);
  proxy = await cluster.proxy();
  first = await cluster.startController('widgets', { ...options, via: proxy });
  second = await cluster.startController('widgets', options);
});

test('two replicas split the keys, and write each object once', async () => {
  await setAll('one');
  await untilAll('one');
  const shares = await untilShared();
  expect(Math.min(...shares)).toBeGreaterThanOrEqual(14);
  expect(
    await Promise.all([first, second].map((replica) => replica.metric('tessera_changes_total'))),
  ).toEqual(shares);
  expect(await cluster.audit.untilWrites(NAMES.length, { resource: 'configmaps' })).toHaveLength(
    NAMES.length,
  );
});

test('a replica watches only the objects of its own keys', async () => {
  const [{ query }] = proxy.openWatches({ path: '/configmaps' });
  const path = '/api/v1/configmaps';
  const { items } = await cluster.admin.client.request({
    method: 'GET',
    path,
    query: { labelSelector: query.labelSelector },
  });
  expect(items).toHaveLength(await keysOf(first));
  const widgets = await cluster.admin.list('example.test/v1', 'Widget');
  expect(widgets.flatMap(({ metadata }) => metadata.labels ?? [])).toEqual([]);
});

test('a wrong bucket is put right, and a missing one costs no write', async () => {
  const labelled = (name, bucket) =>
    cluster.admin.merge(configMap('default', name), { metadata: { labels: { [BUCKET_LABEL]: bucket } } });
  const bucketsOf = async () =>
    (await cluster.admin.list('v1', 'ConfigMap', 'default')).map(
      ({ metadata }) => metadata.labels[BUCKET_LABEL],
    );
  const right = await bucketsOf();
  await Promise.all(NAMES.map((name) => labelled(name, '7')));
  await until('the labels are back', async () => (expect(await bucketsOf()).toEqual(right), true));

  const since = await cluster.audit.untilQuiet({ ms: 500 });
  await Promise.all(NAMES.filter((_, index) => index % 2).map((name) => labelled(name, null)));
  await cluster.audit.untilQuiet({ ms: 500 });
  expect(cluster.audit.writes({ since })).toEqual([]);
});

test('keys change hands with no write, and none is worked on before its objects are listed', async () => {
  const since = await cluster.audit.untilQuiet({ ms: 500 });
  const share = await keysOf(first);
  const refusal = proxy.on({ path: '/configmaps', watch: false }, { do: 'answer', code: 500 });
  await second.stop();
  await until('it has asked twice', () => refusal.hits.length >= 2);
  expect(await keysOf(first)).toBe(share);
  refusal.remove();
  await until('the first has every key', async () => (await keysOf(first)) === NAMES.length);
  await cluster.audit.untilQuiet({ ms: 500 });
  await second.start();
  await untilShared();
  await cluster.audit.untilQuiet({ ms: 500 });
  expect(cluster.audit.writes({ since })).toEqual([]);
});

test('a frozen replica is replaced, and writes nothing stale when it thaws', async () => {
  second.pause();
  await setAll('two');
  await setAll('three');
  await untilAll('three');
  const since = await cluster.audit.untilQuiet({ ms: 500 });
  second.resume();
  await untilShared();
  await cluster.audit.untilQuiet({ ms: 500 });
  expect(cluster.audit.writes({ since })).toEqual([]);
});

test('a clean stop hands over without waiting for the Lease to run out', async () => {
  const expiries = () =>
    first.logs().filter(({ msg }) => msg === 'removed a replica whose Lease ran out').length;
  const before = expiries();
  await second.stop();
  await until('the first has every key', async () => (await keysOf(first)) === NAMES.length);
  expect(expiries()).toBe(before);
});

test('of two processes with one replica id, the older stops', async () => {
  await second.configure({ args: [`--replica-id=${first.replicaId}`] }).start();
  await until('the first says why it stops', () =>
    first.logs().some(({ msg }) => msg.includes('same --replica-id')),
  );
  expect(await keysOf(second)).toBe(NAMES.length);
});

test('a lone replica is ready only once its keys are queued', async () => {
  for (let round = 0; round < 3; round++) {
    await second.restart();
    expect(await second.metric('workqueue_adds_total')).toBeGreaterThanOrEqual(NAMES.length);
  }
});

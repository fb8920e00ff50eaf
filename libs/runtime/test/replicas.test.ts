import { until, useCluster } from '@tessera/testing';
import { crds, widget, widgetController } from './fixture';

const cluster = useCluster({ crds });
const NAMES = Array.from({ length: 40 }, (_, index) => `w${index}`);
let options;
let first;
let second;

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
  first = await cluster.startController('widgets', options);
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

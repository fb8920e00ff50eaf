import { until, useCluster } from '@tessera/testing';
import { containerOf, openSite } from './site';

const cluster = useCluster({ controllers: ['workloads'], replicas: 2 });
const NAMES = Array.from({ length: 40 }, (_, index) => `app-${index}`);
let site;
let first;
let second;

const untilShared = () =>
  until('both have a share', async () => {
    const shares = await Promise.all(
      [first, second].map((replica) => replica.metric('tessera_keys_owned', { controller: 'frontend' })),
    );
    return Math.min(...shares) > 0 && shares[0] + shares[1] === NAMES.length;
  });

const setImages = (image) => Promise.all(NAMES.map((name) => site.frontend({ image }, { name })));

const untilImages = (image) =>
  until(`every Deployment has ${image}`, async () => {
    const deployments = await cluster.admin.list('apps/v1', 'Deployment', site.namespace);
    return deployments.filter((each) => containerOf(each).image === image).length === NAMES.length;
  });

beforeAll(async () => {
  site = await openSite(cluster);
  [first, second] = cluster.controllers;
});

test('each of two replicas reconciles about half of 40 Frontends', async () => {
  await setImages('example.test/app:1');
  await untilImages('example.test/app:1');
  const [mine, theirs] = await Promise.all(
    [first, second].map(async (replica) =>
      (await replica.metrics()).match(/(?<=^frontend_app_reconciliation_requests\{app=")[^"]+/gm),
    ),
  );
  expect([...mine, ...theirs].sort()).toEqual(NAMES.toSorted());
  expect(Math.min(mine.length, theirs.length)).toBeGreaterThanOrEqual(14);
});

test('a frozen replica is replaced, and writes nothing stale when it thaws', async () => {
  second.pause();
  await setImages('example.test/app:2');
  await setImages('example.test/app:3');
  await untilImages('example.test/app:3');
  const since = await cluster.audit.untilQuiet({ ms: 500, resource: 'deployments' });
  second.resume();
  await untilShared();
  await cluster.audit.untilQuiet({ ms: 500, resource: 'deployments' });
  expect(cluster.audit.writes({ since, resource: 'deployments' })).toEqual([]);
});

test('a replica that stops cleanly hands its Frontends over, and no Lease has to run out', async () => {
  const expiries = () => first.logs().filter(({ msg }) => msg.includes('Lease ran out')).length;
  const before = expiries();
  await second.stop();
  await setImages('example.test/app:4');
  await untilImages('example.test/app:4');
  expect(expiries()).toBe(before);
});

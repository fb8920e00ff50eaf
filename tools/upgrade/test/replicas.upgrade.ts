import { join } from 'node:path';
import { BUCKET_LABEL } from '@tessera/objects';
import { TestCluster, shippedPath, until } from '@tessera/testing';
import { builtRelease } from '../src';
import { rolesOf } from '../src/shipped';

const current = shippedPath();
const NAMES = Array.from({ length: 60 }, (_, index) => `app-${index}`);
const apiVersion = 'cloud.redhat.com/v1alpha1';

let cluster, proxy, old, newer;
let edits = 0;

/** Gives every Frontend a new image, and returns for each replica the keys whose Deployments it wrote. */
async function editAll(replicas) {
  const image = `example.test/app:${++edits}`;
  const marks = replicas.map((replica) => replica.logs().length);
  const since = cluster.audit.mark();
  for (const name of NAMES) {
    const spec = { envName: 'stage', title: name, deploymentRepo: '', frontend: { paths: [] }, image };
    await cluster.admin.apply({
      apiVersion,
      kind: 'Frontend',
      metadata: { namespace: 'default', name },
      spec,
    });
  }
  await cluster.audit.untilWrites(NAMES.length, { since, resource: 'deployments' });
  await cluster.audit.untilQuiet({ resource: 'deployments' });
  expect(cluster.audit.writes({ since, resource: 'deployments' })).toHaveLength(NAMES.length);
  const written = replicas.map((replica, index) =>
    replica
      .logs()
      .slice(marks[index])
      .flatMap(({ msg, object, key }) => (msg === 'applied' && object.startsWith('Deployment') ? key : [])),
  );
  expect(written.flat().sort()).toEqual(NAMES.map((name) => `default/${name}`).sort());
  return written.map(({ length }) => length);
}

const keysOf = (replica) => replica.metric('tessera_keys_owned', { controller: 'frontend' });

const untilShared = (replicas) =>
  until('each has a share', async () => {
    const shares = await Promise.all(replicas.map(keysOf));
    return Math.min(...shares) > 0 && shares.reduce((sum, keys) => sum + keys) === NAMES.length;
  });

beforeAll(async () => {
  const release = await builtRelease(current);
  cluster = await new TestCluster({}).start();
  proxy = await cluster.proxy();
  const replicaOf = (root, via) =>
    cluster.addController('workloads', {
      bundle: join(root, 'dist/workloads.mjs'),
      roles: rolesOf(current, 'workloads'),
      via,
    });
  old = await replicaOf(release);
  newer = [await replicaOf(current), await replicaOf(current, proxy)];
  const spec = { sso: 'https://sso.example.test' };
  await cluster.admin.apply({ apiVersion, kind: 'FrontendEnvironment', metadata: { name: 'stage' }, spec });
  const config = { hash: 'first', bytes: 1, frontends: 1, namespaces: ['default'] };
  await cluster.admin.apply(
    { apiVersion, kind: 'FrontendEnvironment', metadata: { name: 'stage' }, status: { config } },
    { manager: 'publisher', subresource: 'status' },
  );
  await old.start();
  await editAll([old]);
});

afterAll(() => cluster?.stop());

test("new replicas join the release's, and mark each of its objects once", async () => {
  const since = await cluster.audit.untilQuiet({ ms: 6000 });
  await Promise.all(newer.map((replica) => replica.start()));
  await untilShared([old, ...newer]);
  await old.stop();
  await untilShared(newer);
  await cluster.audit.untilQuiet();
  const managers = cluster.audit.writes({ since }).map(({ uri }) => /fieldManager=([^&]+)/.exec(uri)[1]);
  expect(managers).toEqual(Array(2 * NAMES.length).fill('tessera-workloads-record'));
  const deployments = await cluster.admin.list('apps/v1', 'Deployment');
  expect(deployments.filter(({ metadata }) => !metadata.labels[BUCKET_LABEL])).toEqual([]);
  expect(await editAll(newer)).not.toContain(0);
});

test("the release's replica takes no key while a new one still splits by bucket", async () => {
  const release = proxy.holdWatches({ path: '/leases' });
  await old.start();
  await until('one new replica has made room', async () => {
    const leases = await cluster.admin.list('coordination.k8s.io/v1', 'Lease');
    const splits = leases.map(({ metadata }) => metadata.annotations?.['tessera.dev/members']?.split(','));
    return splits.filter((members) => members?.length === 3).length === 2;
  });
  expect(await keysOf(old)).toBe(0);
  release();
});

test('in the mix, each key has one holder', async () => {
  await untilShared([old, ...newer]);
  expect(await editAll([old, ...newer])).not.toContain(0);
});

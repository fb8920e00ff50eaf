import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { shippedPath, useCluster } from '@tessera/testing';
import { EAGER, FINALIZER, deployment, inform, must, siteIn } from './site';
import { informing } from './evaluation/informing';
import { enforcing } from './evaluation/enforcing';
import { drifting } from './evaluation/drifting';
import { intervals } from './evaluation/intervals';
import { badInput } from './evaluation/bad-input';
import { crowded } from './evaluation/crowded';
import { rivals } from './evaluation/rivals';
import { values } from './evaluation/values';

const cluster = useCluster({ controllers: ['policy'], args: { policy: [...EAGER, '--allow-template-dns'] } });

describe('informing', () => informing(cluster));
describe('enforcing', () => enforcing(cluster));
describe('with drift', () => drifting(cluster));
describe('values', () => values(cluster));
describe('intervals', () => intervals(cluster));
describe('bad input', () => badInput(cluster));
describe('on a crowded cluster', () => crowded(cluster));
describe('with a rival', () => rivals(cluster));

test.concurrent('the finalizer is there exactly while pruning is on', async () => {
  const site = await siteIn(cluster);
  const policy = await site.settle(site.policy([], { ...inform, pruneObjectBehavior: 'DeleteAll' }));
  expect(policy.metadata.finalizers).toEqual([FINALIZER]);
  expect((await site.untilEvents('PolicyInfo'))[0].message).toMatch(
    /^Compliant; notification - rule contains no object templates/,
  );
  expect((await site.settle(site.policy([], inform))).metadata.finalizers).toBeUndefined();
});

test.concurrent('dryrun asks the cluster with --from-cluster, and generates its mappings', async () => {
  const site = await siteIn(cluster);
  const dryrun = (...args) =>
    promisify(execFile)(process.execPath, [
      shippedPath('dist/cli.mjs'),
      'policy',
      'dryrun',
      ...args,
      '--kubeconfig',
      cluster.plane.kubeconfig,
    ]);
  const web = await cluster.admin.apply(deployment(site));
  const file = cluster.site.write(
    'from-cluster.yaml',
    JSON.stringify(site.policy([must(deployment(site, {}, { replicas: 3 }))])),
  );

  const failure = await dryrun('--from-cluster', '--no-colors', '-p', file).catch((error) => error);
  expect(failure.code).toBe(2);
  expect(failure.stdout).toContain('-  replicas: 1\n+  replicas: 3\n');
  expect((await cluster.admin.get(web)).spec.replicas).toBe(1);
  expect((await dryrun('generate')).stdout).toContain(
    '- group: apps\n  kind: Deployment\n  plural: deployments\n  scope: namespace\n',
  );
});

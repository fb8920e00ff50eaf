import { until, useCluster } from '@tessera/testing';
import {
  CONFIG,
  PARENT,
  TYPE,
  actionsOn,
  allowUnchecked,
  binding,
  configFlag,
  configMap,
  crds,
  namespace,
  object,
  startReplica,
  subNamespace,
} from './fixtures';
import { otherWriterScenarios } from './scenarios/other-writers';
import { staleCacheScenarios } from './scenarios/stale';
import { startupScenarios } from './scenarios/startup';
import { takeoverScenarios } from './scenarios/takeover';
import { webhookScenarios } from './scenarios/webhook';

const cluster = useCluster({ controllerManager: true, crds });
const controller = () => cluster.controller('namespaces');
const { root, child, family, template, instance, sub, label, untilLabel } = actionsOn(cluster);
let proxy;

beforeAll(async () => {
  proxy = await cluster.proxy();
  const args = [configFlag(cluster, CONFIG), '--webhook-allow-cascading-deletion'];
  await startReplica(cluster, { via: proxy, args });
  await allowUnchecked(cluster);
});

// Kubernetes waits five seconds before it empties a namespace, so the first level is deleted ahead of the tests.
const doomed = {};
beforeAll(async () => {
  doomed.root = await root({ team: 'a' });
  doomed.bare = await child(doomed.root);
  doomed.upper = await sub(doomed.root);
  doomed.lower = await sub(doomed.upper);
  await cluster.admin.create(configMap(doomed.root, 'update'));
  doomed.copy = await cluster.untilObject(configMap(doomed.bare));
  await cluster.admin.delete(namespace(doomed.root));
});

describe('with stale caches', () => staleCacheScenarios(cluster, () => proxy));
describe('the webhook server', () => webhookScenarios(cluster, controller));
describe('beside other writers', () => otherWriterScenarios(cluster, controller));

describe('with cascading deletion', () => {
  test('deleting a root deletes every level that has a SubNamespace', async () => {
    await cluster.untilGone(namespace(doomed.root));
    await until('the lowest level goes', async () => {
      const live = await cluster.admin.get(namespace(doomed.lower));
      return !live || live.metadata.deletionTimestamp;
    });
  });

  test('a child without a SubNamespace is left behind, with all that it had', async () => {
    await cluster.untilGone(namespace(doomed.root));
    expect((await untilLabel(doomed.bare, 'team', 'a')).metadata.deletionTimestamp).toBeUndefined();
    expect(await cluster.admin.get(doomed.copy)).toEqual(doomed.copy);
  });

  test('a SubNamespace whose namespace has children can be deleted', async () => {
    const parent = await root();
    const name = await sub(parent);
    await child(name);
    await cluster.admin.delete(subNamespace(parent, name));
    await cluster.untilObject(namespace(name), ({ metadata }) => !!metadata.deletionTimestamp);
  });

  test('a template with instances still cannot be deleted', async () => {
    const source = await template();
    await instance(source);
    await expect(cluster.admin.delete(namespace(source))).rejects.toThrow('while it has instances');
  });
});

test('five RoleBindings reach twenty children in a hundred writes, and no other request', async () => {
  const parent = await root({ team: 'a' });
  const children = await Promise.all(Array.from({ length: 20 }, () => child(parent)));
  for (const name of children) await untilLabel(name, 'team', 'a');
  const since = cluster.audit.mark();
  for (const index of [1, 2, 3, 4, 5])
    await cluster.admin.create(
      object('RoleBinding', parent, `team-${index}`, 'update', binding('view', 'ann')),
    );
  for (const name of children) await cluster.untilObject(object('RoleBinding', name, 'team-5'));
  await cluster.audit.untilQuiet({ ms: 300, resource: 'rolebindings' });
  const requests = cluster.audit
    .requests({ since })
    .filter((request) => children.includes(request.namespace) && request.resource !== 'namespaces');
  expect(requests.map(({ code }) => code)).toEqual(Array(100).fill(201));
});

test.each([
  ['admin', 'create'],
  ['edit', 'delete'],
  ['view', 'list'],
])('the ClusterRole %s may %s SubNamespaces', async (name, verb) => {
  const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name } };
  await cluster.untilObject(role, ({ rules }) => {
    const verbs = rules
      .filter(({ resources }) => resources.includes('subnamespaces'))
      .flatMap(({ verbs }) => verbs);
    expect([verbs.includes(verb), verbs.includes('patch')]).toEqual([true, name !== 'view']);
  });
});

describe('taking over', () => takeoverScenarios(cluster, controller));

test('deleting the CRD deletes no namespace', async () => {
  const name = await sub(await root());
  const definition = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'subnamespaces.accurate.cybozu.com' },
  };
  const { spec } = await cluster.admin.get(definition);
  await cluster.admin.delete(definition);
  await cluster.untilGone(definition);
  expect((await cluster.admin.get(namespace(name))).metadata.deletionTimestamp).toBeUndefined();
  await cluster.admin.define([{ ...definition, spec }]);
  await controller().untilReady();
});

describe('while it is down', () => {
  let parent, member;
  beforeAll(async () => {
    [parent, member] = await family();
    await controller().kill();
  });

  test('a namespace outside any tree can be created, edited and deleted', async () => {
    const name = await cluster.namespace();
    await label(name, { team: 'a' });
    await expect(cluster.admin.delete(namespace(name))).resolves.toBeUndefined();
  });

  test('a namespace in a tree can be edited', async () => {
    await expect(label(member, { mine: 'x' })).resolves.toBeDefined();
  });

  test('the tree cannot be changed', async () => {
    await expect(label(parent, { [TYPE]: null })).rejects.toThrow('failed calling webhook');
    await expect(label(member, { [PARENT]: null })).rejects.toThrow('failed calling webhook');
  });
});

describe('at start-up', () => startupScenarios(cluster));

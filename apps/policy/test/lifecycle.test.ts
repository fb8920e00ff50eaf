import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { FrontendEnvironments, Frontends } from '@tessera/frontend-api';
import { crdOf, typeOf } from '@tessera/objects';
import { ConfigurationPolicies } from '@tessera/policy-plan';
import { SYSTEM_NAMESPACE, kubeconfigFor, shippedPath, until, useCluster } from '@tessera/testing';
import {
  EAGER,
  FINALIZER,
  MARK,
  deployment,
  must,
  relatedTo,
  siteIn,
  ifCreated,
  inform,
  wanting,
} from './site';

const cluster = useCluster({ args: { policy: EAGER } });
const kubeconfigVia = ({ url }) =>
  cluster.site.write('target.kubeconfig', kubeconfigFor(url, cluster.plane.tls.cert, cluster.plane.token));

let controller;
let proxy;
beforeAll(async () => {
  proxy = await cluster.proxy();
  controller = await cluster.startController('policy', { via: proxy });
});
afterEach(() => proxy.heal());

describe('under faults', () => {
  test('D2: a delete names the UID that was judged, so a successor survives the race', async () => {
    const site = await siteIn(cluster);
    const policy = await site.settle(site.policy(wanting(site, 'made'), ifCreated));
    const swap = async () => {
      await site.remove(site.configMap('made'));
      await cluster.admin.create(site.configMap('made'));
    };
    proxy.once({ method: 'DELETE', path: '/configmaps/made' }, { do: 'before', run: swap });
    await site.remove(policy);
    expect(await site.untilWrites(1, { verb: 'delete' })).toMatchObject([{ code: 409 }]);
    expect(await site.configMaps()).toEqual(['made']);
  });

  test('D2: while the CRD cannot be checked, nothing is pruned and the finalizer stays', async () => {
    const site = await siteIn(cluster);
    const policy = await site.settle(site.policy(wanting(site, 'made'), ifCreated));
    const failing = proxy.on(
      { path: '/customresourcedefinitions/', watch: false },
      { do: 'answer', code: 500 },
    );
    await cluster.admin.delete(policy);
    await until('it has tried twice', () => failing.hits.length >= 2);
    expect(await site.configMaps()).toEqual(['made']);
    failing.remove();
    await cluster.untilGone(policy);
    expect(await site.configMaps()).toEqual([]);
  });

  test('D3: a policy that the watch has not delivered yet still protects its object', async () => {
    const site = await siteIn(cluster, { stage: 'a' });
    const namespaceSelector = { include: [site.namespace], matchLabels: { stage: 'a' } };
    const policy = await site.settle(
      site.policy([must(site.configMap('made', undefined, { namespace: undefined }))], {
        ...ifCreated,
        namespaceSelector,
      }),
    );
    await cluster.audit.untilQuiet({ ms: 300 });
    const release = proxy.holdWatches({ path: '/configurationpolicies' });
    await cluster.admin.apply(site.policy(wanting(site, 'made'), inform, { name: 'late' }));
    const since = cluster.audit.mark();
    await cluster.admin.merge(
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: site.namespace } },
      { metadata: { labels: { stage: null } } },
    );
    await until(
      'it is about to prune',
      () => cluster.audit.requests({ since, verb: 'list', resource: 'configurationpolicies' }).length > 0,
    );
    release();
    await site.evaluated(policy, (stored) => relatedTo(stored).length === 0);
    expect(site.writes({ verb: 'delete' })).toEqual([]);
  });

  test('D4: a failed list is an api error, and not an empty one', async () => {
    const site = await siteIn(cluster);
    await site.settle(site.policy(wanting(site, 'made'), ifCreated));
    proxy.on(
      { method: 'GET', path: '/serviceaccounts' },
      { do: 'answer', code: 500, message: 'etcd is away' },
    );
    const none = must(site.object('v1', 'ServiceAccount', undefined), { complianceType: 'mustnothave' });
    const policy = await site.violation(
      site.policy([none], ifCreated),
      /^Error retrieving an object for object-template at index \[0\]: etcd is away$/,
    );
    expect(await site.configMaps()).toEqual(['made']);
    proxy.heal();
    await site.settled(policy);
    expect(await site.configMaps()).toEqual([]);
  });

  async function crashAfterCreating(manifest) {
    let killed;
    proxy.once(
      { method: 'POST', path: '/configmaps' },
      { do: 'after', run: () => (killed = controller.kill()) },
    );
    const policy = await cluster.admin.apply(manifest);
    await until('it is killed', () => killed !== undefined);
    await killed;
    return policy;
  }

  test('D1: an object created just before a crash is pruned, although no status records it', async () => {
    const site = await siteIn(cluster);
    await site.settle(site.policy(wanting(site, 'first'), ifCreated));
    const policy = await crashAfterCreating(site.policy(wanting(site, 'first', 'second'), ifCreated));
    await cluster.admin.delete(policy);
    await controller.start();
    await cluster.untilGone(policy);
    expect(await site.configMaps()).toEqual([]);
  });

  test.each(['stays', 'is deleted'])(
    'D1: so is one that an edit drops meanwhile, if the policy %s',
    async (fate) => {
      const site = await siteIn(cluster);
      await site.settle(site.policy(wanting(site, 'first'), ifCreated));
      await crashAfterCreating(site.policy(wanting(site, 'first', 'second'), ifCreated));
      const policy = await cluster.admin.apply(site.policy(wanting(site, 'first'), ifCreated));
      if (fate !== 'stays') await cluster.admin.delete(policy);
      await controller.start();
      const left = fate === 'stays' ? ['first'] : [];
      await until('it is pruned', async () => (expect(await site.configMaps()).toEqual(left), true));
    },
  );

  test("the status waits for the parent's Event", async () => {
    const site = await siteIn(cluster);
    const { apiVersion, kind, metadata } = await cluster.admin.apply(site.configMap('parent'));
    const failing = proxy.on(
      { method: 'POST', path: `/api/v1/namespaces/${site.namespace}/events` },
      { do: 'answer', code: 500 },
    );
    const policy = await cluster.admin.apply(
      site.policy([], inform, { ownerReferences: [{ apiVersion, kind, name: 'parent', uid: metadata.uid }] }),
    );
    await until('it has tried twice', () => failing.hits.length >= 2);
    expect((await cluster.admin.get(policy)).status).toBeUndefined();
    expect(
      await controller.metric('policy_system_errors_total', {
        policy: 'parent',
        type: 'status-update-failed',
      }),
    ).toBeGreaterThan(0);
    failing.remove();
    await site.settled(policy);
  });
});

test('deleting the CRD prunes nothing, and provenance outlives it', async () => {
  const site = await siteIn(cluster);
  await cluster.admin.apply(site.configMap('found'));
  const manifest = site.policy(wanting(site, 'found', 'made'), ifCreated);
  await site.settle(manifest);
  const definition = crdOf(ConfigurationPolicies);
  await site.remove(definition);
  expect(await site.configMaps()).toEqual(['found', 'made']);

  await cluster.admin.define([definition]);
  await site.remove(await site.settle(manifest));
  expect(await site.configMaps()).toEqual(['found']);
});

describe('contested fields', () => {
  test('D6: a policy that fights workloads reports the contest, and backs off', async () => {
    const site = await siteIn(cluster);
    const workloads = await cluster.startController('workloads');
    const environment = { ...typeOf(FrontendEnvironments), metadata: { name: site.namespace } };
    await cluster.admin.apply({ ...environment, spec: { sso: 'https://sso.example.test' } });
    const config = { hash: 'first', bytes: 1, frontends: 1, namespaces: [site.namespace] };
    await cluster.admin.apply(
      { ...environment, status: { config } },
      { manager: 'publisher', subresource: 'status' },
    );
    const frontend = {
      envName: site.namespace,
      title: 'cart',
      deploymentRepo: '',
      frontend: { paths: [] },
      image: 'cart:1',
      replicas: 2,
    };
    await cluster.admin.apply({
      ...typeOf(Frontends),
      metadata: { name: 'cart', namespace: site.namespace },
      spec: frontend,
    });
    const scaled = site.object('apps/v1', 'Deployment', 'cart-frontend', { spec: { replicas: 7 } });
    await cluster.untilObject(scaled);

    const policy = await site.violation(
      site.policy([must(scaled), must(site.configMap('other'))]),
      /keeps being reverted/,
    );
    expect(policy.status.compliancyDetails[0].conditions[0]).toMatchObject({
      reason: 'K8s field contested',
      message: `deployments [cart-frontend] in namespace ${site.namespace} field spec.replicas keeps being reverted by tessera-workloads`,
    });
    await cluster.admin.delete(site.configMap('other'));
    await cluster.audit.untilQuiet({ namespace: site.namespace });
    expect(site.writes({ resource: 'deployments' })).toHaveLength(3);
    expect(await site.configMaps()).toContain('other');
    expect(await site.events('FieldContested')).toMatchObject([{ type: 'Warning' }]);
    expect(await controller.metric('policy_user_errors_total', { type: 'field-contested' })).toBe(1);
    expect(await controller.metric('tessera_field_conflicts_total', { kind: 'Deployment' })).toBeGreaterThan(
      0,
    );
    await site.remove(policy);
    await workloads.stop();
  });

  test('D6: of two policies that disagree, one names the other', async () => {
    const site = await siteIn(cluster);
    await site.settle(site.policy([must(site.configMap('shared', { key: 'a' }))], {}, { name: 'a' }));
    await cluster.admin.apply(site.policy([must(site.configMap('shared', { key: 'b' }))], {}, { name: 'b' }));
    await site.untilEvents('FieldContested');
    await cluster.audit.untilQuiet({ namespace: site.namespace, ms: 500 });
    const [{ message, involvedObject }] = await site.events('FieldContested');
    const other = involvedObject.name === 'a' ? 'b' : 'a';
    expect(message).toBe(
      `ConfigMap ${site.namespace}/shared field data.key keeps being reverted by policy ${site.namespace}/${other}`,
    );
    for (const name of ['a', 'b']) await site.remove(site.policy([], {}, { name }));
  });
});

describe('with 40 compliant policies', () => {
  const names = Array.from({ length: 40 }, (_, index) => `rule-${index}`);
  let site;
  beforeAll(async () => {
    site = await siteIn(cluster);
    await cluster.admin.apply(deployment(site));
    // This one matches only by a dry run.
    const defaulted = must(deployment(site, { stdin: false }));
    const policies = names.map((name) =>
      site.policy([...wanting(site, name), defaulted], ifCreated, { name }),
    );
    await Promise.all(policies.map((policy) => cluster.admin.apply(policy)));
    for (const policy of policies) await site.settled(policy);
  });

  test('there is no request at rest, and one watch for each kind', async () => {
    const since = await cluster.audit.untilQuiet({ app: 'policy', ms: 500 });
    await cluster.admin.apply(site.configMap('unrelated'));
    await cluster.audit.untilQuiet({ app: 'policy' });
    expect(cluster.audit.requests({ since, app: 'policy' })).toEqual([]);
    expect(proxy.openWatches({ path: '/configmaps' })).toHaveLength(1);
  });

  test('D5: a restart writes nothing, and repeats no dry run', async () => {
    const since = await cluster.audit.untilQuiet({ app: 'policy', ms: 500 });
    await controller.restart();
    await until(
      'all are evaluated',
      async () => (await controller.metric('config_policy_evaluation_total')) >= names.length,
    );
    await cluster.audit.untilQuiet({ app: 'policy', ms: 500 });
    expect(
      cluster.audit.requests({ since, app: 'policy' }).filter(({ verb }) => !['get', 'list'].includes(verb)),
    ).toEqual([]);
  });

  test('one drifting object costs one evaluation, and no read', async () => {
    const policy = await site.settle(site.policy(wanting(site, names[0]), inform, { name: names[0] }));
    const since = await cluster.audit.untilQuiet({ app: 'policy', ms: 500 });
    const before = await controller.metric('config_policy_evaluation_total');
    await cluster.admin.merge(site.configMap(names[0]), { data: { key: 'drifted' } });
    await site.evaluated(policy, ({ status }) => status.compliant === 'NonCompliant');
    await cluster.audit.untilQuiet({ app: 'policy', ms: 500 });
    expect(await controller.metric('config_policy_evaluation_total')).toBe(before + 1);
    expect(
      cluster.audit.requests({ since, app: 'policy' }).map(({ verb, resource }) => `${verb} ${resource}`),
    ).toEqual(['update configmaps', 'patch configurationpolicies', 'create events']);
  });

  test('putting one object right costs a dry run, a write, two status writes and three Events', async () => {
    const policy = await site.settle(site.policy(wanting(site, names[1]), {}, { name: names[1] }));
    const since = await cluster.audit.untilQuiet({ app: 'policy', ms: 500 });
    await cluster.admin.merge(site.configMap(names[1]), { data: { key: 'drifted' } });
    await site.evaluated(policy, ({ status }) => /updated successfully/.test(status.history[1].message));
    await cluster.audit.untilQuiet({ app: 'policy', ms: 500 });
    const step = ['patch configurationpolicies', 'create events'];
    expect(
      cluster.audit.requests({ since, app: 'policy' }).map(({ verb, resource }) => `${verb} ${resource}`),
    ).toEqual(['patch configmaps', 'patch configmaps', ...step, ...step, 'create events']);
  });
});

describe('flags', () => {
  const restartWith = (site, ...args) =>
    controller.configure({ args, env: { WATCH_NAMESPACE: site.namespace } }).restart();

  test('with a single worker, policies that keep failing hold up no other', async () => {
    const site = await siteIn(cluster);
    await restartWith(site, '--evaluation-concurrency=1');
    const rendering = (key) => must(site.configMap('out', { key }));
    const broken = [
      [rendering('{{ if }}'), /^failed to parse/],
      [rendering('{{ range 1000000000000 }}{{ end }}'), /step limit/],
      [rendering('{{ printf "[%s]" (repeat 1000000 "a,") | toLiteral }}'), /YAML limit/],
      [must(site.object('example.com/v1', 'Nothing', 'out')), /^couldn't find mapping resource/],
      [must(site.configMap('NOT A NAME')), /cannot be created/],
    ];
    const evaluationInterval = { noncompliant: '0s' };
    for (const [index, [template, message]] of broken.entries()) {
      await site.violation(
        site.policy([template], { evaluationInterval }, { name: `broken-${index}` }),
        message,
      );
    }
    const endless = () => controller.metric('config_policy_evaluation_total', { name: 'broken-1' });
    const before = await endless();

    await site.remove(await site.settle(site.policy(wanting(site, 'made'), ifCreated)));
    const writes = await site.untilWrites(3, { name: 'made' });
    expect(writes.map(({ verb }) => verb)).toEqual(['create', 'patch', 'delete']);
    await until('the endless one has had more turns', async () => (await endless()) > before);
    for (const index of broken.keys()) await site.remove(site.policy([], {}, { name: `broken-${index}` }));
  });

  test('--prune=dry-run reports, and deletes nothing', async () => {
    const site = await siteIn(cluster);
    await restartWith(site, '--prune=dry-run');
    await site.settle(site.policy(wanting(site, 'dropped', 'made'), ifCreated));
    await site.remove(await site.settle(site.policy(wanting(site, 'made'), ifCreated)));
    expect(await site.configMaps()).toEqual(['dropped', 'made']);
    const events = await site.untilEvents('PruneSkipped', 2);
    expect(events[0].message).toMatch(/would be deleted, but pruning is a dry run$/);
  });

  test("WATCH_NAMESPACE confines it to that namespace's policies and Open Cluster Management's", async () => {
    const [site, outside] = [await siteIn(cluster), await siteIn(cluster)];
    await restartWith(site, '--template-function-denylist=upper');
    const namespace = 'open-cluster-management-policies';
    await cluster.admin.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
    const ignored = await cluster.admin.apply(outside.policy([]));
    await site.settle(site.policy([], {}, { namespace }));
    await site.violation(
      site.policy([must(site.configMap('a', { key: '{{ upper "a" }}' }))]),
      /'upper' is not allowed/,
    );
    expect((await cluster.admin.get(ignored)).status).toBeUndefined();
  });

  test('trigger-uninstall releases every policy without pruning, with the target cluster unreachable', async () => {
    const site = await siteIn(cluster);
    const target = await cluster.proxy();
    await restartWith(site, `--target-kubeconfig-path=${kubeconfigVia(target)}`);
    const policy = await site.settle(site.policy(wanting(site, 'made'), ifCreated));
    expect(policy.metadata.finalizers).toEqual([FINALIZER]);
    expect(target.requests({ method: 'POST', path: '/configmaps' })).toHaveLength(1);
    target.on({}, { do: 'reset' });
    await controller.restart();

    await cluster.admin.apply({
      ...deployment(site),
      metadata: { name: 'tessera-policy', namespace: SYSTEM_NAMESPACE },
    });
    const command = [
      'policy',
      'trigger-uninstall',
      '--policy-namespace',
      site.namespace,
      '--kubeconfig',
      cluster.plane.kubeconfig,
    ];
    const { stdout } = await promisify(execFile)(process.execPath, [shippedPath('dist/cli.mjs'), ...command]);
    expect(stdout).toMatch(/No policy has a finalizer/);
    await site.remove(policy);
    expect((await cluster.admin.get(site.configMap('made'))).metadata.annotations).toHaveProperty([MARK]);
  });
});

import { conditionOf } from '@tessera/objects';
import { until, useCluster } from '@tessera/testing';
import { containerOf, failureOf, hashOf, monitoring, openSite, siteIn } from './site';

const cluster = useCluster({ controllers: ['workloads'], node: true });
const get = (ref) => cluster.admin.get(ref);
const untilFailed = async (frontend) =>
  failureOf(await cluster.untilCondition(frontend, 'ReconciliationFailed'));
const strangersService = (site) =>
  cluster.admin.create({ ...site.service(), spec: { ports: [{ port: 5432 }] } });

test.concurrent('a Frontend gets a Deployment and a Service, and reports its rollout', async () => {
  const site = await openSite(cluster);
  const { metadata, status } = await site.serve();
  expect(metadata).toMatchObject({ generation: 1, finalizers: ['finalizer.frontend.cloud.redhat.com'] });
  expect(status).toMatchObject({
    ready: true,
    deployments: { managedDeployments: 1, readyDeployments: 1 },
    observedGeneration: 1,
    rollout: { image: 'example.test/cart:1' },
  });
  const owner = {
    apiVersion: 'cloud.redhat.com/v1alpha1',
    kind: 'Frontend',
    name: 'cart',
    uid: metadata.uid,
    controller: true,
  };
  expect((await get(site.deployment())).metadata.ownerReferences).toEqual([owner]);
  expect((await get(site.service())).spec).toMatchObject({
    selector: { frontend: 'cart' },
    ports: [
      { name: 'public', port: 8000, targetPort: 8000, appProtocol: 'http' },
      { name: 'metrics', port: 9000, targetPort: 9000, appProtocol: 'http' },
    ],
  });
});

test.concurrent('a new Deployment waits until its namespace has the ConfigMap', async () => {
  const site = siteIn(cluster, await cluster.namespace());
  await site.configure();
  await cluster.untilCondition(await site.frontend(), 'Ready', 'False', 'WaitingForConfig');
  expect(await get(site.deployment())).toBeUndefined();
  await site.publish();
  await cluster.untilObject(site.deployment());
});

test.concurrent("another controller's failure shows in the summary until it is mended", async () => {
  const site = await openSite(cluster);
  const frontend = await site.serve({ image: '' });
  await site.report(frontend, ['IngressReady', 'True', 'Applied'], ['ConfigPublished', 'False', 'TooLarge']);
  expect(await untilFailed(frontend)).toBe('ConfigPublished: TooLarge');
  await site.serve({ image: '' });
});

test.concurrent('disableContainerDeployments removes everything, and all comes back', async () => {
  const site = await openSite(cluster, monitoring('local'));
  const frontend = await site.serve();
  const objects = [site.deployment(), site.service(), site.monitor()];
  await site.configure({ ...monitoring('local'), disableContainerDeployments: true });
  await Promise.all(objects.map((object) => cluster.untilGone(object)));
  const stopped = await cluster.untilObject(
    frontend,
    ({ status }) => status.deployments.managedDeployments === 0,
  );
  expect(stopped.status).toMatchObject({ ready: true, deployments: { readyDeployments: 0 } });
  expect(conditionOf(stopped, 'Ready').status).toBe('True');
  await site.configure(monitoring('local'));
  await Promise.all(objects.map((object) => cluster.untilObject(object)));
});

test.concurrent('a refused write is reported, and holds back only that object', async () => {
  const site = await openSite(cluster, { requests: { cpu: 1 } });
  const frontend = await site.frontend();
  expect(await untilFailed(frontend)).toMatch(
    /cart-frontend was refused.*must be less than or equal to cpu limit/,
  );
  expect(await get(site.service())).toBeDefined();
  await site.configure();
  await site.serve();
});

test.concurrent('a refused finalizer is reported, until the policy goes', async () => {
  const site = await openSite(cluster);
  const paused = await site.frontend({ disabled: true });
  const common = { apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name: site.namespace } };
  const binding = { ...common, kind: 'ValidatingAdmissionPolicyBinding' };
  const rule = { apiGroups: ['*'], apiVersions: ['*'], operations: ['UPDATE'], resources: ['frontends'] };
  await cluster.admin.applyAll([
    {
      ...common,
      kind: 'ValidatingAdmissionPolicy',
      spec: {
        matchConstraints: {
          namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': site.namespace } },
          resourceRules: [rule],
        },
        validations: [{ expression: '!has(object.metadata.finalizers)', message: 'no finalizers here' }],
      },
    },
    { ...binding, spec: { policyName: site.namespace, validationActions: ['Deny'] } },
  ]);
  const patch = ['--dry-run=server', '--type=merge', '-p', '{"metadata":{"finalizers":["example.test/a"]}}'];
  await until('the policy is in force', () =>
    cluster.kubectl(['patch', 'frontends', 'cart', '-n', site.namespace, ...patch]).then(
      () => false,
      ({ message }) => message.includes('no finalizers here'),
    ),
  );
  expect(await untilFailed(await site.frontend())).toMatch(/^metadata.finalizers: .*no finalizers here/);
  const { conditions } = (await get(paused)).status;
  expect(Object.fromEntries(conditions.map(({ type, status }) => [type, status]))).toEqual({
    FrontendsReady: 'Unknown',
    ReconciliationFailed: 'True',
    ReconciliationSuccessful: 'False',
    Ready: 'False',
  });
  await cluster.admin.delete(binding);
  await cluster.untilCondition(paused, 'ReconciliationFailed', 'False');
});

test.concurrent('D11: a new hash rolls the shell and no other Frontend', async () => {
  const site = await openSite(cluster);
  await Promise.all([site.serve(), site.serve({}, { name: 'chrome' })]);
  await site.publish('second');
  await cluster.untilObject(site.deployment('chrome-frontend'), (shell) => hashOf(shell) === 'second');
  expect((await get(site.deployment())).metadata.generation).toBe(1);
  await site.configure({ restartOnConfigChange: 'all' });
  await cluster.untilObject(site.deployment(), (cart) => hashOf(cart) === 'second');
});

test.concurrent('D12: status follows the Deployment both ways', async () => {
  const site = await openSite(cluster);
  const frontend = await site.serve();
  const [pod] = await cluster.admin.list('v1', 'Pod', site.namespace);
  const setReady = (status) =>
    cluster.admin.merge(
      pod,
      { status: { conditions: [{ type: 'Ready', status }] } },
      { subresource: 'status' },
    );
  await setReady('False');
  const { status } = await cluster.untilCondition(frontend, 'FrontendsReady', 'False');
  expect(status).toMatchObject({ ready: false, deployments: { readyDeployments: 0 } });
  expect(status.rollout).toBeUndefined();
  await setReady('True');
  await cluster.untilCondition(frontend, 'FrontendsReady');
});

test.concurrent('an image that never starts is not Ready while the old pods still serve', async () => {
  const site = await openSite(cluster);
  await site.serve();
  const frontend = await site.frontend({ image: 'example.test/cart:broken' });
  await cluster.untilCondition(frontend, 'FrontendsReady');
  const { status } = await cluster.untilCondition(frontend, 'Ready', 'False', 'RollingOut');
  expect(status.rollout).toBeUndefined();
});

test.concurrent('D13: a paused Frontend is left alone, and can be deleted', async () => {
  const site = await openSite(cluster);
  await Promise.all([site.serve(), site.serve({}, { name: 'witness' })]);
  const paused = await site.frontend({ disabled: true, image: 'example.test/cart:2' });
  await site.configure({ disableContainerDeployments: true });
  await cluster.untilGone(site.deployment('witness-frontend'));
  await cluster.audit.untilQuiet({ namespace: site.namespace });
  expect(containerOf(await get(site.deployment())).image).toBe('example.test/cart:1');
  expect((await get(paused)).metadata.resourceVersion).toBe(paused.metadata.resourceVersion);
  await cluster.admin.delete(paused);
  await Promise.all([cluster.untilGone(paused), cluster.untilGone(site.deployment())]);
});

test.concurrent("D15: a Frontend's labels can change", async () => {
  const site = await openSite(cluster);
  await site.serve({}, { labels: { team: 'a' } });
  await site.frontend({}, { labels: { team: 'b' } });
  await cluster.untilObject(site.deployment(), ({ spec }) => spec.template.metadata.labels.team === 'b');
});

test.concurrent(
  'D22: turning ssl on keeps the order of lists, and turning it off leaves nothing',
  async () => {
    const site = await openSite(cluster);
    await site.serve();
    const { template } = (await get(site.deployment())).spec;
    const annotation = 'service.beta.openshift.io/serving-cert-secret-name';
    await site.configure({ ssl: true });
    await cluster.untilObject(
      site.service(),
      ({ metadata }) => metadata.annotations[annotation] === 'cart-cert',
    );
    await cluster.untilObject(site.deployment(), (deployment) => {
      const { env, volumeMounts } = containerOf(deployment);
      expect([env[0].name, ...volumeMounts.map(({ name }) => name)]).toEqual([
        'CADDY_TLS_MODE',
        'config',
        'certs',
        'config-chrome',
      ]);
    });
    await site.configure();
    await cluster.untilObject(site.service(), ({ metadata }) => !(annotation in metadata.annotations));
    await cluster.untilObject(site.deployment(), ({ spec }) => expect(spec.template).toEqual(template));
  },
);

test.concurrent("D22: drift is repaired, and others' annotations stay", async () => {
  const site = await openSite(cluster);
  await site.serve();
  await cluster.admin.merge(site.service(), {
    metadata: { annotations: { note: 'mine' } },
    spec: { selector: { extra: 'x' } },
  });
  const { metadata } = await cluster.untilObject(site.service(), ({ spec }) => !spec.selector.extra);
  expect(metadata.annotations.note).toBe('mine');
});

test.concurrent("D22: a Service's port that was given another number is put back", async () => {
  const site = await openSite(cluster);
  await site.serve();
  const { spec } = await get(site.service());
  await cluster.admin.merge(site.service(), { spec: { ports: [{ name: 'public', port: 81 }] } });
  await cluster.untilObject(site.service(), (live) => expect(live.spec).toEqual(spec));
});

test.concurrent("D22: a Service's removed ports are put back, and somebody's own port stays", async () => {
  const site = await openSite(cluster);
  await site.serve();
  const { spec } = await get(site.service());
  const theirs = { name: 'other', port: 1, targetPort: 1, protocol: 'TCP' };
  await cluster.admin.merge(site.service(), { spec: { ports: [theirs] } });
  await cluster.untilObject(site.service(), (live) =>
    expect(live.spec.ports).toEqual([theirs, ...spec.ports]),
  );
});

test.concurrent("D22: a probe of another type is put back, and somebody's variable stays", async () => {
  const site = await openSite(cluster);
  await site.serve();
  const before = containerOf(await get(site.deployment()));
  const extra = { name: 'EXTRA', value: 'mine' };
  await cluster.admin.jsonPatch(site.deployment(), [
    {
      op: 'replace',
      path: '/spec/template/spec/containers/0/livenessProbe',
      value: { tcpSocket: { port: 1 } },
    },
    { op: 'add', path: '/spec/template/spec/containers/0/env/-', value: extra },
  ]);
  await cluster.untilObject(site.deployment(), (live) =>
    expect(containerOf(live)).toEqual({ ...before, env: [...before.env, extra] }),
  );
});

test.concurrent('D22: a stripped label is put back without a rollout', async () => {
  const site = await openSite(cluster, { restartOnConfigChange: 'all' });
  await site.serve();
  await site.configure({ restartOnConfigChange: 'none', defaultReplicas: 2 });
  await cluster.untilObject(site.deployment(), ({ spec }) => spec.replicas === 2);
  await cluster.admin.merge(site.deployment(), { metadata: { labels: null } });
  expect(hashOf(await cluster.untilObject(site.deployment(), ({ metadata }) => 'labels' in metadata))).toBe(
    'first',
  );
});

test.concurrent('D23: a missing environment is reported, changes nothing, and is awaited', async () => {
  const site = await openSite(cluster);
  const frontend = await site.serve();
  const { uid } = (await get(site.deployment())).metadata;
  await cluster.admin.delete(site.environment);
  expect(await untilFailed(frontend)).toBe(
    `spec.envName: FrontendEnvironment ${site.namespace} does not exist`,
  );
  await site.configure();
  await cluster.untilCondition(frontend, 'Ready');
  expect((await get(site.deployment())).metadata.uid).toBe(uid);
});

test.concurrent('D29: a Frontend outside allowedNamespaces fails, and has no objects', async () => {
  const site = await openSite(cluster, { allowedNamespaces: ['site-*'] });
  const frontend = await site.serve();
  await site.configure({ allowedNamespaces: ['team-*'] });
  await cluster.untilCondition(frontend, 'Ready', 'False', 'NamespaceNotAllowed');
  expect([await get(site.deployment()), await get(site.service())]).toEqual([undefined, undefined]);
});

test.concurrent("D30: somebody else's Service is left alone until it goes", async () => {
  const site = await openSite(cluster);
  const service = await strangersService(site);
  const frontend = await site.frontend();
  expect(await untilFailed(frontend)).toContain(`Service ${site.namespace}/cart already exists`);
  expect(await get(service)).toEqual(service);
  await cluster.admin.delete(service);
  await site.serve();
});

test.concurrent("D30: somebody else's Service outlives the Frontend of its name", async () => {
  const site = await openSite(cluster);
  const service = await strangersService(site);
  const frontend = await site.frontend();
  await cluster.untilObject(site.deployment());
  await cluster.admin.delete(frontend);
  await cluster.untilGone(site.deployment());
  expect(await get(service)).toEqual(service);
});

test.concurrent('D30: replicas pass to an autoscaler and back', async () => {
  const site = await openSite(cluster);
  await site.serve({ replicas: 3 });
  const autoscaler = await site.autoscale('cart-frontend');
  const handedOver = await cluster.untilObject(site.deployment(), ({ metadata }) => {
    const ours = metadata.managedFields.find(({ manager }) => manager === 'tessera-workloads');
    return !ours.fieldsV1['f:spec']['f:replicas'];
  });
  expect(handedOver.spec.replicas).toBe(3);
  await site.scale(site.deployment(), 2);
  await site.serve({ replicas: 3, image: 'example.test/cart:2' });
  expect((await get(site.deployment())).spec.replicas).toBe(2);
  await cluster.admin.delete(autoscaler);
  await cluster.untilObject(site.deployment(), ({ spec }) => spec.replicas === 3);
});

test.concurrent('D31: Pod Security admission takes the pods only with podSecurity', async () => {
  const site = await openSite(cluster, {}, { 'pod-security.kubernetes.io/enforce': 'restricted' });
  await cluster.untilObject(await site.frontend(), (frontend) => {
    expect(conditionOf(frontend, 'Ready').message).toContain('cannot create its pods');
  });
  await site.configure({ podSecurity: 'restricted', ssl: true });
  await site.serve();
});

describe('alone on the cluster', () => {
  const workloads = () => cluster.controller('workloads');

  test("frontend-operator's metrics follow a Frontend's life", async () => {
    const site = await openSite(cluster);
    const managed = await workloads().metric('frontend_managed_frontends');
    const frontend = await site.serve({ image: '' }, { name: 'counted' });
    expect(await workloads().metric('frontend_managed_frontends')).toBe(managed + 1);
    for (const name of ['frontend_app_reconciliation_requests', 'frontend_app_reconciliation_time_count']) {
      expect(await workloads().metric(name, { app: 'counted' })).toBeGreaterThan(0);
    }
    await cluster.admin.delete(frontend);
    await until('its series are gone', async () => !(await workloads().metrics()).includes('counted'));
    expect(await workloads().metric('frontend_managed_frontends')).toBe(managed);
  });

  test('a new Frontend costs one write each for its finalizer, Deployment and Service', async () => {
    const site = await openSite(cluster);
    await site.serve();
    await cluster.audit.untilQuiet({ namespace: site.namespace, ms: 500 });
    const requests = cluster.audit.requests({ namespace: site.namespace, subresource: undefined });
    const stored = requests.filter(({ code }) => code < 300).map(({ resource }) => resource);
    expect(stored.sort()).toEqual(['deployments', 'frontends', 'services']);
  });

  test('a restart writes nothing, whatever state the Frontends are in', async () => {
    const site = await openSite(cluster, {
      limits: { cpu: '1000m' },
      httpHeaders: {},
      ...monitoring('local'),
    });
    await strangersService(site);
    await Promise.all([untilFailed(await site.frontend()), site.serve({}, { name: 'chrome' })]);
    const since = await cluster.audit.untilQuiet({ ms: 2500 });
    await workloads().kill();
    await workloads().start();
    await until('it has looked', () =>
      workloads().metric('frontend_app_reconciliation_time_count', { app: 'chrome' }),
    );
    await cluster.audit.untilQuiet({ ms: 2500 });
    expect(cluster.audit.writes({ since })).toEqual([]);
  });
});

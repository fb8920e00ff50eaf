// These tests follow one installation from start to end, so they run in order.
import { readTimeline } from '@tessera/events';
import {
  SERVICE_MONITOR_CRD,
  openDefinition,
  shippedControllers,
  shippedDefinitions,
  until,
  useCluster,
} from '@tessera/testing';
import { connect } from 'nats';
import { ALL_SEVEN } from './helm';
import { NAMESPACE, examples, installationIn, ref, untilOnNats, untilUnready } from './installation';
import { runController, runNats, tokenOf } from './pods';

const TAKE_OVER = ['--take-ownership', '--force-conflicts'];
const APPS = shippedControllers();
const cluster = useCluster({
  node: true,
  consul: true,
  crds: () => [
    SERVICE_MONITOR_CRD,
    openDefinition('monitoring.coreos.com/v1', 'PrometheusRule', 'prometheusrules'),
  ],
});
const pods = {};
let nats;

const { get, deployment, secret, release, uninstall, putSecret } = installationIn(cluster);

const legacyFrontend = {
  ...ref('cloud.redhat.com/v1alpha1', 'Frontend', 'legacy', 'default'),
  spec: { envName: 'none', title: 'Legacy', deploymentRepo: '', frontend: { paths: [] }, disabled: true },
};

const autoscaling = {
  enabled: true,
  targetMemoryUtilizationPercentage: 200,
  targetQueueBacklog: 50,
  extraMetrics: [
    { type: 'External', external: { metric: { name: 'releases' }, target: { type: 'Value', value: '5' } } },
  ],
  behavior: { scaleDown: { stabilizationWindowSeconds: 1800 } },
};

const everything = (defaults = {}) => ({
  defaults: { networkPolicy: { enabled: true, restrictEgress: true }, ...defaults },
  controllers: {
    ...Object.fromEntries(APPS.map((app) => [app, { enabled: true }])),
    namespaces: ALL_SEVEN.namespaces,
    consul: { ...ALL_SEVEN.consul, address: cluster.consul.url, token: { name: 'consul' } },
    jobs: { autoscaling },
  },
  s3: { existingSecret: 's3', bucket: 'assets-$(HOME)', region: 'us-east-1', pushPort: 80 },
  nats: { bundled: { networkPolicy: { enabled: true } } },
  monitoring: { serviceMonitors: { enabled: true }, rules: { enabled: true }, dashboard: { enabled: true } },
});

async function startNats() {
  nats = await runNats(cluster, await get('apps/v1', 'StatefulSet', 'tessera-nats'));
  await nats.untilReady();
}

async function asNatsUser(user, pass, use) {
  const tls = { ca: (await secret('tessera-nats-tls'))['ca.crt'] };
  const connection = await connect({ servers: `localhost:${nats.ports.nats.port}`, user, pass, tls });
  try {
    return await use(connection);
  } finally {
    await connection.close();
  }
}

beforeAll(async () => {
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await cluster.admin.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE, labels } });
  await putSecret('consul', { token: 'a-token\n' });
  await putSecret('s3', {
    PUSHCACHE_AWS_ACCESS_KEY_ID: 'key-id',
    PUSHCACHE_AWS_SECRET_ACCESS_KEY: 'secret-key',
    PUSHCACHE_AWS_ENDPOINT: 'assets.invalid',
  });
});

test('a controller without its CRD stays unready and names it', async () => {
  await release('early', { only: ['readiness'], nats: { mode: 'none' } });
  const pod = await runController(cluster, await deployment('readiness'));
  await untilUnready(pod, 'the CRD frontendenvironments.cloud.redhat.com');
  expect(await pod.probe('livenessProbe')).toBe('ok\n');
  await pod.stop();
  await uninstall('early');
});

describe('one release', () => {
  test("is refused over another project's CRD, until it is told to take that over", async () => {
    const upstreams = openDefinition(legacyFrontend.apiVersion, 'Frontend', 'frontends');
    await cluster.admin.create(upstreams, { manager: 'kubectl-client-side-apply' });
    const { metadata } = await until('it is stored', () => cluster.admin.apply(legacyFrontend));

    await expect(release('tessera', everything())).rejects.toThrow(/frontends.cloud.redhat.com.* exists/);
    await release('tessera', everything(), ...TAKE_OVER);
    expect((await cluster.admin.get(legacyFrontend)).metadata.uid).toBe(metadata.uid);
    for (const shipped of shippedDefinitions())
      expect((await cluster.admin.get(shipped)).spec.versions).toEqual(shipped.spec.versions);
  });

  test("fits in half of Helm's 1 MiB Secret", async () => {
    expect((await secret('sh.helm.release.v1.tessera.v1')).release.length).toBeLessThan(512 * 1024);
  });

  test('has an autoscaler with every kind of target', async () => {
    expect((await get('autoscaling/v2', 'HorizontalPodAutoscaler', 'tessera-jobs')).spec).toMatchObject({
      metrics: [
        { resource: { name: 'cpu', target: { averageUtilization: 300 } } },
        { resource: { name: 'memory', target: { averageUtilization: 200 } } },
        { pods: { metric: { name: 'tessera_queue_backlog' }, target: { averageValue: '50' } } },
        ...autoscaling.extraMetrics,
      ],
      behavior: { scaleDown: { stabilizationWindowSeconds: 1800 } },
    });
  });

  test('has pods that the restricted Pod Security level admits', async () => {
    for (const app of APPS)
      await cluster.untilObject(await deployment(app), ({ status }) => status.readyReplicas > 0);

    // No StatefulSet controller runs here.
    const { spec } = (await get('apps/v1', 'StatefulSet', 'tessera-nats')).spec.template;
    spec.volumes.push({ name: 'data', persistentVolumeClaim: { claimName: 'data-tessera-nats-0' } });
    const pod = ref('v1', 'Pod', 'tessera-nats-0');
    await expect(cluster.admin.create({ ...pod, spec: { ...spec, securityContext: {} } })).rejects.toThrow(
      'violates PodSecurity',
    );
    await cluster.admin.create({ ...pod, spec });
  });

  test("starts every controller from its image's files, with the arguments and variables of its pod", async () => {
    await startNats();
    for (const app of APPS) pods[app] = await runController(cluster, await deployment(app), nats);
    for (const pod of Object.values(pods)) {
      await pod.untilReady();
      await untilOnNats(pod);
    }
    for (const pod of [nats, ...Object.values(pods)])
      await Promise.all([pod.probe('startupProbe'), pod.probe('livenessProbe')]);

    const leases = await cluster.admin.list('coordination.k8s.io/v1', 'Lease', NAMESPACE);
    expect(leases.map(({ spec }) => spec.holderIdentity.split('_')[0]).sort()).toEqual(
      Object.values(pods)
        .map(({ label }) => label)
        .sort(),
    );
  });

  test('serves Frontends and Consul, and NATS takes every event that this causes', async () => {
    const applied = await cluster.admin.applyAll([...examples('frontends'), ...examples('consul')]);
    for (const object of applied) {
      if (object.kind === 'Frontend') await cluster.untilCondition(object, 'Ready');
      if (object.apiVersion.startsWith('consul.')) await cluster.untilCondition(object, 'Synced');
    }
    expect(await pods.workloads.get('metrics', '/metrics')).toMatch(/^tessera_handovers_total\S+ [1-9]/m);
    expect(nats.output()).not.toContain('Violation');
  });

  test("passes a user's value on as text", async () => {
    const jobs = await cluster.admin.list('batch/v1', 'Job');
    expect(pods.jobs.command.env.PUSHCACHE_AWS_BUCKET_NAME).toBe('assets-$(HOME)');
    expect(pods.jobs.command.env.PUSHCACHE_AWS_PUSH_PORT).toBe('80');
    expect(JSON.stringify(jobs)).toContain('assets-$$(HOME)');
  });

  test('lets the NATS user reader read the timeline', async () => {
    const { reader } = await secret('tessera-nats-passwords');
    const events = [];
    const settings = {
      url: `tls://localhost:${nats.ports.nats.port}`,
      user: 'reader',
      password: reader,
      caFile: cluster.site.write('nats-ca.crt', (await secret('tessera-nats-tls'))['ca.crt']),
    };
    for await (const { type } of readTimeline(settings)) events.push(type);
    expect(events).toContain('dev.tessera.config.published.v1');
    expect(nats.output()).not.toContain('Violation');
  });

  test.each([
    ['tessera-jobs', 'tessera.config.published._.prod'],
    ['tessera-ingress-config', 'tessera.rollout.completed.shop.cart'],
    ['tessera-workloads', '$JS.API.STREAM.DELETE.TESSERA'],
    ['reader', 'tessera.condition.changed.shop.cart'],
  ])('has NATS refuse %s the subject %s', async (user, subject) => {
    const refusal = await asNatsUser(
      user,
      (await secret('tessera-nats-passwords'))[user],
      async (connection) => {
        const statuses = connection.status();
        connection.publish(subject);
        for await (const { permissionContext } of statuses) if (permissionContext) return permissionContext;
      },
    );
    expect(refusal).toMatchObject({ operation: 'publish', subject });
  });

  test('has NATS refuse a client without a password', async () => {
    await expect(asNatsUser(undefined, undefined, () => undefined)).rejects.toThrow(
      'Authorization Violation',
    );
  });

  test('lets ingress-config write an Ingress, and refuses jobs', async () => {
    const create = async (app) =>
      cluster.client({ token: await tokenOf(cluster, `tessera-${app}`, NAMESPACE) }).request({
        method: 'POST',
        path: '/apis/networking.k8s.io/v1/namespaces/default/ingresses',
        body: {
          metadata: { name: app },
          spec: { defaultBackend: { service: { name: 'cart', port: { number: 80 } } } },
        },
      });
    await create('ingress-config');
    await expect(create('jobs')).rejects.toThrow('cannot create resource "ingresses"');
  });

  test("evaluates only the policies in the release's namespace", async () => {
    const policy = (namespace) => ({
      ...ref('policy.open-cluster-management.io/v1', 'ConfigurationPolicy', 'look', namespace),
      spec: {
        remediationAction: 'inform',
        'object-templates': [{ complianceType: 'musthave', objectDefinition: ref('v1', 'Secret', 's3') }],
      },
    });
    await cluster.admin.create({
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name: 'open-cluster-management-policies' },
    });
    const [own, ...others] = [NAMESPACE, 'default', 'open-cluster-management-policies'].map(policy);
    await cluster.admin.applyAll([...others, own]);
    await cluster.untilObject(own, ({ status }) => status?.compliant === 'Compliant');
    for (const other of others) expect((await cluster.admin.get(other)).status).toBeUndefined();
  });

  test('keeps its passwords and certificates through an upgrade', async () => {
    const webhooks = ref(
      'admissionregistration.k8s.io/v1',
      'ValidatingWebhookConfiguration',
      'tessera-namespaces',
    );
    const generated = async () => [
      await Promise.all(['tessera-nats-passwords', 'tessera-nats-tls', 'tessera-namespaces-tls'].map(secret)),
      (await cluster.admin.get(webhooks)).webhooks,
      (await get('apps/v1', 'StatefulSet', 'tessera-nats')).metadata.generation,
    ];
    const before = await generated();
    await cluster.admin.merge(await deployment('jobs'), { spec: { replicas: 3 } }, { subresource: 'scale' });
    await release('tessera', everything({ replicas: 2 }));
    expect(await generated()).toEqual(before);
    expect((await deployment('workloads')).spec.replicas).toBe(2);
    expect((await deployment('jobs')).spec.replicas).toBe(3);
  });

  test("has the API server trust the webhook's certificate under its Service's name", async () => {
    const name = 'tessera-namespaces';
    await cluster.admin.delete(ref('v1', 'Service', name));
    await cluster.admin.create({
      ...ref('v1', 'Service', name),
      spec: { type: 'ExternalName', externalName: 'localhost' },
    });
    const value = pods.namespaces.ports.webhook.port;
    await cluster.admin.jsonPatch(
      ref('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', name),
      [
        { op: 'replace', path: '/webhooks/0/clientConfig/service/port', value },
        // Any namespace then reaches the webhook, but only once the API server has taken up the new port.
        { op: 'remove', path: '/webhooks/0/matchConditions' },
      ],
    );
    await until('the webhook is called', async () => {
      await cluster.namespace('plain');
      return /^controller_runtime_webhook_requests_total/m.test(
        await pods.namespaces.get('metrics', '/metrics'),
      );
    });
    const orphan = { metadata: { name: 'orphan', labels: { 'accurate.cybozu.com/parent': 'nowhere' } } };
    await expect(cluster.admin.create({ apiVersion: 'v1', kind: 'Namespace', ...orphan })).rejects.toThrow(
      /"namespaces.tessera.dev" denied the request.*nowhere/,
    );
  });

  test('leaves a controller that lacks a right unready, and that names the right', async () => {
    await pods.jobs.kill();
    const role = await get('rbac.authorization.k8s.io/v1', 'ClusterRole', 'tessera-jobs');
    const rule = role.rules.find(({ resources }) => resources.includes('jobs'));
    rule.verbs = rule.verbs.filter((verb) => verb !== 'delete');
    await cluster.admin.merge(role, { rules: role.rules });
    await untilUnready(
      await runController(cluster, await deployment('jobs'), nats),
      'not allowed to delete jobs.batch',
    );
  });

  test("leaves the CRDs, the users' resources and what they own when it is uninstalled", async () => {
    const kinds = [
      ['apiextensions.k8s.io/v1', 'CustomResourceDefinition'],
      ['cloud.redhat.com/v1alpha1', 'Frontend'],
      ['policy.open-cluster-management.io/v1', 'ConfigurationPolicy'],
      ['consul.hashicorp.com/v1alpha1', 'ServiceDefaults'],
      ['networking.k8s.io/v1', 'Ingress'],
    ];
    const living = async () =>
      (await Promise.all(kinds.map((kind) => cluster.admin.list(...kind)))).map((objects) =>
        objects.filter(({ metadata }) => !metadata.deletionTimestamp).map(({ metadata }) => metadata.uid),
      );
    const before = await living();
    await Promise.all([nats, ...Object.values(pods)].map((pod) => pod.kill()));
    await uninstall('tessera');
    expect(before).not.toContainEqual([]);
    expect(await living()).toEqual(before);
    expect(await cluster.admin.list('apps/v1', 'Deployment', NAMESPACE)).toEqual([]);
  });
});

describe('a release for each team', () => {
  const values = { nats: { bundled: { existingSecret: 'passwords' } } };
  const users = [
    'reader',
    'tessera-workloads',
    'tessera-ingress-config',
    'tessera-jobs',
    'tessera-readiness',
  ];
  const passwords = Object.fromEntries(users.map((user) => [user, `10 "${user}" \\n $HOME } # é`]));

  test('is refused a password that NATS could not read', async () => {
    await putSecret('passwords', { ...passwords, 'tessera-policy': "it's" });
    await expect(release('shared', { ...values, only: ['shared'] }, ...TAKE_OVER)).rejects.toThrow(
      'passwords must have a password under the key tessera-policy',
    );
    await cluster.admin.merge(ref('v1', 'Secret', 'passwords'), { stringData: { 'tessera-policy': 'true' } });
  });

  test("shares NATS and the CRDs, with the users' own passwords", async () => {
    await release('shared', { ...values, only: ['shared'] }, ...TAKE_OVER);
    await release('jobs', { ...values, only: ['jobs'] });
    await release('ingress-config', { ...values, only: ['ingress-config'] });
    await startNats();
    const pod = await runController(cluster, await deployment('jobs'), nats);
    await pod.untilReady();
    await untilOnNats(pod);
  });

  test("is upgraded and uninstalled without touching another team's objects", async () => {
    const others = async () =>
      [await deployment('ingress-config'), await get('apps/v1', 'StatefulSet', 'tessera-nats')].map(
        ({ metadata }) => [metadata.uid, metadata.generation],
      );
    const before = await others();
    await release('jobs', { ...values, only: ['jobs'], defaults: { image: { tag: 'next' } } });
    expect((await deployment('jobs')).spec.template.spec.containers[0].image).toMatch(/\/jobs:next$/);
    await uninstall('jobs');
    expect(await others()).toEqual(before);
  });

  test("is refused another release's controller", async () => {
    await expect(release('rival', { ...values, only: ['ingress-config'] })).rejects.toThrow(
      /"tessera-ingress-config".* exists/,
    );
  });
});

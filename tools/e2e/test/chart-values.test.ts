import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { APPS, generatedFiles } from '@tessera/generate';
import { shippedPath } from '@tessera/testing';
import { ALL_SEVEN, CHART, helm, render } from './helm';

const nested = (path, value) => path.split('.').reduceRight((inner, key) => ({ [key]: inner }), value);
const variables = ({ env }) =>
  Object.fromEntries(env.map(({ name, value, valueFrom }) => [name, value ?? valueFrom]));
const fromSecret = (name, key) => ({ secretKeyRef: { name, key } });
const external = (values) => ({ only: ['jobs'], nats: { mode: 'external', external: values } });

/** `kind name` of each rendered object, without parsing the CRDs. */
async function inventory(values) {
  const text = await helm(['template', 'tessera', CHART], { values });
  return text
    .split(/^---$/m)
    .slice(1)
    .map((document) => `${/^kind: (.+)/m.exec(document)[1]} ${/^ {2}name: (.+)/m.exec(document)[1]}`);
}

test('helm lint finds nothing', async () => {
  const values = { controllers: ALL_SEVEN };
  expect(await helm(['lint', '--strict', CHART], { values })).toContain('0 chart(s) failed');
});

test("the chart has the workspace's version", () => {
  const { version } = JSON.parse(readFileSync(shippedPath('package.json'), 'utf8'));
  expect(readFileSync(join(CHART, 'Chart.yaml'), 'utf8')).toContain(`appVersion: ${version}\n`);
});

test('the bundled NATS is of a supported series', async () => {
  expect(await helm(['template', 'tessera', CHART], { values: {} })).toMatch(/image: .*\/nats:2\.14\b/);
});

test('by default there is no autoscaler, and nothing of namespaces and consul', async () => {
  const objects = await inventory({});
  expect(objects.filter((object) => /Autoscaler|namespaces|consul/.test(object))).toEqual([]);
  expect(objects).toEqual(
    expect.arrayContaining(
      ['ingress-config', 'jobs', 'policy', 'readiness', 'workloads'].map(
        (app) => `Deployment tessera-${app}`,
      ),
    ),
  );
});

test('only the CRDs of enabled controllers are installed', async () => {
  const off = { enabled: false };
  const objects = await inventory({
    controllers: { workloads: off, 'ingress-config': off, jobs: off, policy: off },
  });
  expect(objects.filter((object) => object.startsWith('Custom'))).toEqual([
    'CustomResourceDefinition frontendenvironments.cloud.redhat.com',
  ]);
});

test("the teams' releases hold between them each object of a single release, once", async () => {
  const on = { enabled: true };
  const values = {
    controllers: { ...Object.fromEntries(APPS.map(({ name }) => [name, on])), ...ALL_SEVEN },
    monitoring: { serviceMonitors: on, rules: on, dashboard: on },
  };
  const parts = ['shared', ...APPS.map(({ name }) => name)];
  const releases = await Promise.all(parts.map((part) => inventory({ ...values, only: [part] })));
  expect(releases.flat().sort()).toEqual((await inventory(values)).sort());
});

test('a new controller needs only `npm run generate`', async () => {
  const root = mkdtempSync(join(tmpdir(), 'tessera-chart-'));
  try {
    const chart = join(root, 'deploy/chart');
    cpSync(CHART, chart, { recursive: true });
    const added = { ...APPS.find(({ name }) => name === 'readiness'), name: 'eighth' };
    for (const [path, content] of generatedFiles([...APPS, added])) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
    const { find, container } = await render({ controllers: { eighth: { enabled: true } } }, chart);
    expect(container('eighth').args).toContain('--nats-user=tessera-eighth');
    expect(find('ClusterRoleBinding', 'tessera-eighth').roleRef.name).toBe('tessera-eighth');
    expect(find('ConfigMap', 'tessera-nats').data['nats.conf']).toContain('user: "tessera-eighth"');
  } finally {
    rmSync(root, { recursive: true });
  }
});

test("a controller's own false, zero and empty values win over the defaults", async () => {
  const { find, names } = await render({
    defaults: { replicas: 3, tolerations: [{ operator: 'Exists' }] },
    controllers: { jobs: { replicas: 0, tolerations: [], podDisruptionBudget: { enabled: false } } },
  });
  expect(find('Deployment', 'tessera-jobs').spec.replicas).toBe(0);
  expect(find('Deployment', 'tessera-jobs').spec.template.spec.tolerations).toBeUndefined();
  expect(find('Deployment', 'tessera-workloads').spec.replicas).toBe(3);
  expect(names('PodDisruptionBudget')).not.toContain('tessera-jobs');
});

test('a release of one controller may pin its image and limit its CPU in the defaults', async () => {
  const image = { registry: 'localhost:5000/web/tessera', tag: '1', digest: `sha256:${'0'.repeat(64)}` };
  const { container } = await render({
    only: ['jobs'],
    defaults: { image, resources: { limits: { cpu: 0.1 } } },
  });
  expect(container('jobs').image).toBe(`localhost:5000/web/tessera/jobs:1@${image.digest}`);
});

test('flags keep their values, whatever YAML or Kubernetes would make of them', async () => {
  const flags = {
    'max-prune': 1_000_000,
    'evaluation-backoff': 0,
    'template-function-denylist': 'a: $(B)\n- "c"',
  };
  const { container } = await render({ controllers: { policy: { flags } } });
  expect(container('policy').args).toEqual(
    expect.arrayContaining([
      '--max-prune=1000000',
      '--evaluation-backoff=0',
      '--template-function-denylist=a: $$(B)\n- "c"',
    ]),
  );
});

test("Node's heap limit follows the memory limit, unless it is given", async () => {
  const limited = (memory) => ({ resources: { limits: { memory } } });
  const { container } = await render({
    controllers: {
      jobs: limited('256Mi'),
      policy: limited('1.5G'),
      readiness: limited(2 ** 29),
      'ingress-config': { env: [{ name: 'NODE_OPTIONS', value: '--max-old-space-size=1' }] },
    },
  });
  const heaps = ['workloads', 'jobs', 'policy', 'readiness', 'ingress-config'].map((app) =>
    container(app).env.flatMap(({ name, value }) => (name === 'NODE_OPTIONS' ? value.split('=')[1] : [])),
  );
  expect(heaps).toEqual([['672'], ['128'], ['976'], ['288'], ['1']]);
});

test('restricted egress still reaches DNS, the API server, NATS, Consul and SSO, and the webhook stays open', async () => {
  const metricsFrom = [{ namespaceSelector: { matchLabels: { team: 'monitoring' } } }];
  const { find } = await render({
    defaults: { networkPolicy: { enabled: true, restrictEgress: true, metricsFrom } },
    controllers: { ...ALL_SEVEN, consul: { ...ALL_SEVEN.consul, address: 'https://[::1]:8501/' } },
    nats: { mode: 'external', external: { url: 'tls://localhost,tls://localhost:7422', auth: 'none' } },
  });
  const policy = (app) => find('NetworkPolicy', `tessera-${app}`).spec;
  expect(policy('consul').egress[0].ports.map(({ port }) => port)).toEqual([
    53, 53, 5353, 5353, 443, 6443, 8443, 4222, 7422, 8501,
  ]);
  expect(policy('readiness').policyTypes).toEqual(['Ingress']);
  expect(policy('namespaces').ingress).toEqual([
    { ports: [{ protocol: 'TCP', port: 8080 }], from: metricsFrom },
    { ports: [{ protocol: 'TCP', port: 9443 }] },
  ]);
});

test.each([
  ['password', { TESSERA_NATS_PASSWORD: fromSecret('logins', 'tessera-jobs') }, ['--nats-user=tessera-jobs']],
  ['token', { TESSERA_NATS_TOKEN: fromSecret('logins', 'tessera-jobs') }, []],
  ['creds', {}, ['--nats-creds-file=/etc/tessera/nats-creds-file/tessera-jobs']],
])("a user's own NATS is entered with auth: %s and a client certificate", async (auth, env, args) => {
  const { container } = await render(
    external({
      url: 'tls://localhost',
      auth,
      existingSecret: 'logins',
      ca: { name: 'ca' },
      clientCertificate: 'me',
    }),
  );
  expect(variables(container('jobs'))).toMatchObject(env);
  expect(
    container('jobs')
      .args.filter((arg) => arg.startsWith('--nats'))
      .sort(),
  ).toEqual(
    [
      '--nats-ca-file=/etc/tessera/nats-ca-file/ca.crt',
      '--nats-cert-file=/etc/tessera/nats-cert-file/tls.crt',
      '--nats-key-file=/etc/tessera/nats-key-file/tls.key',
      '--nats-url=tls://localhost',
      ...args,
    ].sort(),
  );
});

test("a controller's pod gets the authority of NATS's certificate, and not its key", async () => {
  const { find } = await render();
  expect(find('Deployment', 'tessera-jobs').spec.template.spec.volumes.map(({ secret }) => secret)).toEqual([
    { secretName: 'tessera-nats-tls', items: [{ key: 'ca.crt', path: 'ca.crt' }] },
  ]);
});

test("cert-manager is asked for the webhook's certificate, and to inject its authority", async () => {
  const issuerRef = { name: 'company', kind: 'ClusterIssuer' };
  const { find } = await render({
    only: ['namespaces'],
    controllers: { namespaces: { certificate: { source: 'cert-manager', issuerRef } } },
  });
  expect(find('Certificate', 'tessera-namespaces').spec).toEqual({
    secretName: 'tessera-namespaces-tls',
    dnsNames: ['tessera-namespaces.platform.svc'],
    issuerRef,
  });
  const { metadata, webhooks } = find('ValidatingWebhookConfiguration', 'tessera-namespaces');
  expect(metadata.annotations).toEqual({ 'cert-manager.io/inject-ca-from': 'platform/tessera-namespaces' });
  expect(webhooks.map(({ clientConfig }) => clientConfig.caBundle)).toEqual([undefined, undefined]);
});

test.each([
  [{ source: 'cert-manager' }, {}],
  [{ source: 'secret', existingSecret: 'mine' }, { caBundle: '-----BEGIN CERTIFICATE-----\nAA==' }],
])(
  'with existing passwords and certificates of %j, rendering makes no Secret and repeats',
  async (tls, more) => {
    const values = {
      controllers: { namespaces: { enabled: true, certificate: { ...tls, ...more } } },
      nats: { bundled: { existingSecret: 'passwords', tls } },
    };
    const [first, second] = await Promise.all([render(values), render(values)]);
    expect(first.names('Secret')).toEqual([]);
    expect(first.objects).toEqual(second.objects);
  },
);

test('every controller can have an autoscaler, which alone sets its replicas', async () => {
  const { find, names } = await render({
    defaults: { autoscaling: { enabled: true } },
    controllers: ALL_SEVEN,
  });
  expect(names('HorizontalPodAutoscaler')).toHaveLength(APPS.length);
  for (const name of names('HorizontalPodAutoscaler')) {
    expect(find('HorizontalPodAutoscaler', name).spec).toMatchObject({
      scaleTargetRef: { name },
      metrics: [{ resource: { name: 'cpu', target: { averageUtilization: 300 } } }],
    });
    expect(find('HorizontalPodAutoscaler', name).spec).not.toHaveProperty('behavior');
    expect(find('Deployment', name).spec).not.toHaveProperty('replicas');
    expect(find('PodDisruptionBudget', name).spec.maxUnavailable).toBe(1);
  }
});

test('an autoscaler needs no more than its bounds and a target for CPU', async () => {
  const absent = {
    targetMemoryUtilizationPercentage: null,
    targetQueueBacklog: null,
    extraMetrics: null,
    behavior: null,
  };
  const { find } = await render({ only: ['jobs'], defaults: { autoscaling: { enabled: true, ...absent } } });
  expect(find('HorizontalPodAutoscaler', 'tessera-jobs').spec.metrics).toHaveLength(1);
});

test.concurrent.each([
  ['controllers.wokloads', { enabled: true }, /\/controllers.*wokloads/],
  ['controllers.jobs.replicas', -1, '/controllers/jobs/replicas'],
  ['controllers.jobs.enabled', 'no', '/controllers/jobs/enabled'],
  ['controllers.jobs.flags.max-prune', 5, /\/controllers\/jobs\/flags.*max-prune/],
  ['controllers.jobs.flags.replica-id', 'one', /\/controllers\/jobs\/flags.*replica-id/],
  ['controllers.jobs.flags.concurrency', 0, '/controllers/jobs/flags/concurrency'],
  ['controllers.jobs.flags.watch-timeout', 'soon', '/controllers/jobs/flags/watch-timeout'],
  ['controllers.policy.flags.prune', 'maybe', '/controllers/policy/flags/prune'],
  [
    'controllers.policy',
    { allNamespaces: true, watchNamespaces: ['a'] },
    'controllers.policy.watchNamespaces',
  ],
  [
    'controllers.jobs.autoscaling',
    { enabled: true, minReplicas: 9 },
    'controllers.jobs.autoscaling.minReplicas',
  ],
  ['controllers.jobs.autoscaling', { enabled: true, targetCPUUtilizationPercentage: 0 }, 'needs a target'],
  ['controllers.jobs.resources.limits.memory', '512m', '/controllers/jobs/resources/limits/memory'],
  ['controllers.jobs.resources.limits.memory', 512, 'controllers.jobs.resources.limits.memory'],
  ['controllers.jobs.resources.requests.memory', '2Gi', 'controllers.jobs.resources.requests.memory'],
  ['controllers.jobs.env', [{ name: 'TESSERA_NATS_PASSWORD', value: 'x' }], 'controllers.jobs.env'],
  ['controllers.consul', { enabled: true, datacenter: 'dc1' }, 'controllers.consul.address'],
  ['controllers.consul', { ...ALL_SEVEN.consul, ca: { name: 'ca' } }, 'controllers.consul.address'],
  ['controllers.namespaces.config.labelKey', ['team'], /\/controllers\/namespaces\/config.*labelKey/],
  ['controllers.namespaces.config.labelKeys', ['accurate.cybozu.com/type'], '/config/labelKeys/0'],
  ['defaults.image.tag', 1.1, '/defaults/image/tag'],
  ['defaults.image.registry', 'https://registry.example.com', '/defaults/image/registry'],
  ['defaults.image.digest', `sha256:${'0'.repeat(64)}`, 'controllers.jobs.image.digest'],
  ['controllers.jobs.resources.limits.cpu', '50m', 'controllers.jobs.resources.requests.cpu'],
  ['nats.external.url', 'nats://localhost', 'set nats.mode to external'],
  ['nats.bundled.tls.existingSecret', 'mine', 'set nats.bundled.tls.source to secret'],
  [
    'controllers.namespaces',
    { enabled: true, certificate: { issuerRef: { name: 'company' } } },
    'set controllers.namespaces.certificate.source to cert-manager',
  ],
  ['defaults.image', null, /\/defaults.*image/],
  ['only', ['job'], '/only/0'],
  ['s3.bucket', 'assets', 's3.existingSecret'],
  ['nats.mode', 'external', 'nats.external.url'],
  ['nats.external.url', 'nats://me:password@localhost', '/nats/external/url'],
  ['nats.bundled.tls.source', 'secret', 'nats.bundled.tls.existingSecret'],
])('%s: %j is refused by name', async (path, value, message) => {
  await expect(render(nested(path, value))).rejects.toThrow(message);
});

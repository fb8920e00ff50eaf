// ingress-config together with workloads, and the real programs that read what the two write.
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { ConfigPublished, subjectOf } from '@tessera/events';
import { conditionOf } from '@tessera/objects';
import { programPath, until, useCluster } from '@tessera/testing';
import { connect } from 'nats';
import { menu, menuIn, modulesIn, openSite, withModule } from './site';

const cluster = useCluster({ controllers: ['ingress-config', 'workloads'], nats: true });
const get = (ref) => cluster.admin.get(ref);
const deployment = (site, name) => site.ref('apps/v1', 'Deployment', `${name}-frontend`);
const hashOf = ({ spec }) => spec.template.metadata.annotations?.configHash;

async function request(port, path, { ssl, headers } = {}) {
  const options = { host: '127.0.0.1', port, path, headers, agent: false, ca: cluster.plane.tls.cert };
  const [response] = await once((ssl ? https : http).get(options), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test('Traefik serves a request through the Ingress and an ExternalName Service', async () => {
  // The backend's port is always 8000, so it gets a loopback address of its own.
  const address = `127.${randomInt(1, 255)}.${randomInt(255)}.${randomInt(1, 255)}`;
  const backend = http.createServer(({ url }, response) => response.end(`backend saw ${url}`)).unref();
  await once(backend.listen(8000, address), 'listening');

  const site = await openSite(cluster, {
    disableContainerDeployments: true,
    hostname: 'shop.test',
    ingressClass: 'traefik',
  });
  await cluster.admin.applyAll([
    {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'IngressClass',
      metadata: { name: 'traefik' },
      spec: { controller: 'traefik.io/ingress-controller' },
    },
    {
      ...site.ref('v1', 'Service', 'cdn'),
      spec: { type: 'ExternalName', externalName: address, ports: [{ port: 8000 }] },
    },
  ]);
  await cluster.untilCondition(await site.frontend('cart', { service: 'cdn' }), 'Ready');

  const port = await cluster.site.port();
  const traefik = cluster.site.daemon('traefik', {
    program: await programPath('traefik'),
    args: [
      '--global.checknewversion=false',
      '--global.sendanonymoususage=false',
      `--entrypoints.web.address=127.0.0.1:${port}`,
      `--providers.kubernetesingress.namespaces=${site.namespace}`,
      '--providers.kubernetesingress.allowexternalnameservices=true',
    ],
    env: { KUBECONFIG: cluster.plane.kubeconfig, KUBERNETES_SERVICE_HOST: undefined },
  });
  await traefik.start();
  const visit = (path) => request(port, path, { headers: { host: 'shop.test' } });
  await until('Traefik has the route', async () => {
    expect((await visit('/apps/cart/app.js')).body).toBe('backend saw /apps/cart/app.js');
    return true;
  });
  expect((await visit('/apps/other')).status).toBe(404);
  await traefik.stop();
  backend.close();
});

describe('Caddy', () => {
  /** Runs Caddy on the stored Caddyfile with the pod's variables, moved to loopback, free ports and a scratch folder. */
  async function runCaddy(settings) {
    const site = await openSite(cluster, settings);
    await site.publish();
    const { env } = (await cluster.untilObject(deployment(site, 'cart'))).spec.template.spec.containers[0];
    const [port, metricsPort] = [await cluster.site.port(), await cluster.site.port()];
    const root = cluster.site.path(site.namespace);
    const write = (name, content) => cluster.site.write(`${site.namespace}/${name}`, content);
    const moved = (content) =>
      content.replace(
        /\b(8000|9000)\b|\/opt\//g,
        (found) => ({ 8000: port, 9000: metricsPort })[found] ?? `${root}/`,
      );

    write('app-root/src/dist/stable/app.js', 'stable');
    write('app-root/src/dist/preview/app.js', 'preview');
    write('certs/tls.crt', cluster.plane.tls.cert);
    write('certs/tls.key', cluster.plane.tls.key);
    const caddyfile = moved((await get(site.configMap())).data.Caddyfile).replace(
      /^\{$/m,
      '{\nadmin off\ndefault_bind 127.0.0.1',
    );
    // As the kubelet expands them.
    const variables = { XDG_CONFIG_HOME: root, XDG_DATA_HOME: root };
    for (const { name, value } of env) {
      variables[name] = moved(value.replace(/\$\$|\$\((\w+)\)/g, (_, earlier) => variables[earlier] ?? '$'));
    }

    const visit = (path) => request(port, path, settings);
    const caddy = cluster.site.daemon(`caddy-${site.namespace}`, {
      program: await programPath('caddy'),
      args: ['run', '--config', write('Caddyfile', caddyfile)],
      env: variables,
      ready: () => visit('/'),
    });
    await caddy.start();
    return { visit, metrics: () => request(metricsPort, '/metrics') };
  }

  test.each([false, true])(
    'D26 the Caddyfile serves assets, redirects and metrics, with ssl %s',
    async (ssl) => {
      const { visit, metrics } = await runCaddy({ ssl });
      for (const [prefix, body] of [
        ['', 'stable'],
        ['/beta', 'preview'],
        ['/preview', 'preview'],
      ]) {
        const asset = await visit(`${prefix}/apps/cart/app.js`);
        expect([asset.body, asset.headers.vary]).toEqual([body, undefined]);
        expect((await visit(`${prefix}/apps/cart/`)).body).toContain('app.js');
        const { status, headers } = await visit(`${prefix}/`);
        expect([status, headers.location]).toEqual([301, `${prefix}/apps/chrome/index.html`]);
      }
      expect((await metrics()).body).toContain('caddy_http_requests_total');
    },
  );

  test('D4 a header whose value has spaces is sent', async () => {
    const policy = "default-src 'self'; img-src 'self' https://cdn.example.test";
    const httpHeaders = { 'Content-Security-Policy': policy, 'X-Quoted': 'say "hi" for $5' };
    const { visit } = await runCaddy({ httpHeaders });
    expect((await visit('/apps/cart/app.js')).headers).toMatchObject({
      'content-security-policy': policy,
      'x-quoted': 'say "hi" for $5',
    });
  });
});

test("config.published follows the write of the environment's status", async () => {
  const site = await openSite(cluster);
  await cluster.untilCondition(site.environment, 'ConfigPublished');
  const nats = await connect({ servers: cluster.nats.url });
  const events = [];
  nats.subscribe(subjectOf(ConfigPublished, site.environment.metadata), {
    callback: (_, message) => events.push(message.json()),
  });
  await nats.flush();
  await site.publish('cart', withModule());
  const { metadata, status } = await cluster.untilObject(
    site.environment,
    ({ status }) => status.config.frontends === 1,
  );
  await until('the event has come', () => events.some(({ data }) => data.hash === status.config.hash));
  await nats.close();
  expect(events.at(-1).resourceversion).toBe(metadata.resourceVersion);
});

test('a navigation edit rolls only the shell, and costs as many writes among 100 Frontends as among 2', async () => {
  async function populate(count) {
    const site = await openSite(cluster);
    const names = ['chrome', ...Array.from({ length: count - 1 }, (_, index) => `app-${index}`)];
    await Promise.all(
      names.map((name) => site.frontend(name, { ...withModule(), ...menu({ title: name }) })),
    );
    for (const name of names) {
      await cluster.untilObject(site.ref('cloud.redhat.com/v1alpha1', 'Frontend', name), (frontend) => {
        expect([
          frontend.status.deployments.managedDeployments,
          conditionOf(frontend, 'ConfigPublished').status,
        ]).toEqual([1, 'True']);
      });
    }
    return site;
  }

  async function writesOfAnEdit(site) {
    const deployments = () => cluster.admin.list('apps/v1', 'Deployment', site.namespace);
    const since = cluster.audit.mark();
    const before = await deployments();

    await site.publish('app-0', { ...withModule(), ...menu({ title: 'Renamed' }) });
    const oldHash = hashOf(before.at(-1));
    const shell = await cluster.untilObject(deployment(site, 'chrome'), (live) => hashOf(live) !== oldHash);
    await cluster.audit.untilQuiet();
    expect(menuIn(await get(site.configMap()))).toContain('Renamed');
    expect(hashOf(shell)).toBe((await get(site.environment)).status.config.hash);
    const rolled = (await deployments()).filter(
      ({ metadata }, index) => metadata.generation !== before[index].metadata.generation,
    );
    expect(rolled.map(({ metadata }) => metadata.name)).toEqual(['chrome-frontend']);

    // A status write that loses a race is repeated, so compare what was stored, and whom the rest concerned.
    const writes = cluster.audit.writes({ since }).filter(({ uri }) => uri.includes(`/${site.namespace}/`));
    const label = ({ resource, name }) => `${resource} ${name.replace(site.namespace, 'site')}`;
    return {
      touched: [...new Set(writes.map(label))].sort(),
      published: writes
        .filter(({ app, code }) => app === 'ingress-config' && code === 200)
        .map(label)
        .sort(),
    };
  }

  const expected = {
    touched: [
      'configmaps site',
      'deployments chrome-frontend',
      'frontendenvironments site',
      'frontends app-0',
    ],
    published: ['configmaps site', 'frontendenvironments site', 'frontends app-0'],
  };
  const [few, many] = await Promise.all([populate(2), populate(100)]);
  // Longer than a status is ever held back.
  await cluster.audit.untilQuiet({ ms: 5500 });
  expect([await writesOfAnEdit(few), await writesOfAnEdit(many)]).toEqual([expected, expected]);
}, 240_000);

test('deleting the Frontend CRD does not hang, and leaves the ConfigMaps as they are', async () => {
  const site = await openSite(cluster);
  await site.publish('cart', withModule());
  const held = await site.publish('held', withModule());
  // Keeps the CRD terminating for long enough that the environment is certainly planned meanwhile.
  await cluster.untilObject(held, ({ metadata }) => metadata.finalizers?.length === 1);
  await cluster.admin.jsonPatch(held, [
    { op: 'add', path: '/metadata/finalizers/-', value: 'example.test/hold' },
  ]);
  const stored = await get(site.configMap());
  const definition = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'frontends.cloud.redhat.com' },
  };
  const since = await cluster.audit.untilQuiet({ resource: 'configmaps', ms: 500 });
  await cluster.admin.delete(definition);

  const controller = cluster.controller('ingress-config');
  await until('the environment has been planned', () =>
    controller.logs().some(({ key, msg }) => key === site.namespace && msg.includes('CRD is being deleted')),
  );
  await cluster.untilObject(held, ({ metadata }) =>
    expect(metadata.finalizers).toEqual(['example.test/hold']),
  );
  await cluster.admin.merge(held, { metadata: { finalizers: null } });
  await cluster.untilGone(definition);
  await cluster.audit.untilQuiet();
  expect(cluster.audit.writes({ since, resource: 'configmaps' })).toEqual([]);
  expect([await get(stored), modulesIn(stored)]).toEqual([stored, ['cart', 'held']]);
});

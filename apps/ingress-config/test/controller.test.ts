import { conditionOf, conditionsOf } from '@tessera/objects';
import { openDefinition, until, useCluster } from '@tessera/testing';
import { backendOf, menu, menuIn, messageOf, modulesIn, openSite, ownerOf, withModule } from './site';

const cluster = useCluster({ controllers: ['ingress-config'] });
const get = (ref) => cluster.admin.get(ref);
const warned = (site, about, reason) =>
  until(`a warning of ${reason}`, async () => (await site.warnings(about)).includes(reason));
const WHITELIST = 'nginx.ingress.kubernetes.io/whitelist-source-range';

describe('routes', () => {
  test.concurrent('a new Frontend costs one write of its Ingress and one of its status', async () => {
    const site = await openSite(cluster);
    const frontend = await site.publish();
    expect(conditionsOf(frontend).map(({ type, status, reason }) => [type, status, reason])).toEqual([
      ['IngressReady', 'True', 'Applied'],
      ['IngressBackendReady', 'True', 'NoError'],
      ['ConfigPublished', 'True', 'Published'],
    ]);
    const mine = { namespace: site.namespace, name: 'cart' };
    await cluster.audit.untilQuiet({ ...mine, ms: 500 });
    expect(cluster.audit.requests(mine).map(({ resource }) => resource)).toEqual(['ingresses', 'frontends']);
  });

  test.concurrent(
    'D18 the Ingress is made although its Service is missing, and says so until it comes',
    async () => {
      const site = await openSite(cluster);
      const frontend = await site.frontend('cart', { image: '' });
      await cluster.untilCondition(frontend, 'IngressBackendReady', 'False', 'ServiceNotFound');
      await cluster.untilCondition(frontend, 'IngressReady');
      expect(backendOf(await get(site.ingress()))).toBe('cart');
      await warned(site, frontend, 'ServiceNotFound');
      await cluster.admin.create({ ...site.ref('v1', 'Service', 'cart'), spec: { ports: [{ port: 8000 }] } });
      await cluster.untilCondition(frontend, 'IngressBackendReady');
    },
  );

  test.concurrent('disableContainerDeployments moves the backend to spec.service, and back', async () => {
    const site = await openSite(cluster);
    await site.publish('cart', { service: 'cdn' });
    await site.configure({ disableContainerDeployments: true });
    await cluster.untilObject(site.ingress(), (ingress) => backendOf(ingress) === 'cdn');
    await site.configure();
    await cluster.untilObject(site.ingress(), (ingress) => backendOf(ingress) === 'cart');
  });

  test.concurrent("D22 an emptied whitelist leaves the Ingress, and others' annotations stay", async () => {
    const site = await openSite(cluster, { whitelist: ['10.0.0.0/8'] });
    await site.publish();
    await cluster.admin.merge(site.ingress(), { metadata: { annotations: { theirs: 'kept' } } });
    await site.configure({ whitelist: [] });
    const { metadata } = await cluster.untilObject(
      site.ingress(),
      ({ metadata }) => !metadata.annotations[WHITELIST],
    );
    expect(metadata.annotations.theirs).toBe('kept');
  });

  test.concurrent.each([
    ['changed', (ingress) => cluster.admin.merge(ingress, { spec: { ingressClassName: 'other' } })],
    ['stripped of its label', (ingress) => cluster.admin.merge(ingress, { metadata: { labels: null } })],
    ['deleted', (ingress) => cluster.admin.delete(ingress)],
  ])('D22 an Ingress that is %s is repaired', async (_, damage) => {
    const site = await openSite(cluster);
    await site.publish();
    await damage(site.ingress());
    await cluster.untilObject(site.ingress(), ({ metadata, spec }) => {
      expect([metadata.labels, spec.ingressClassName]).toEqual([{ frontend: 'cart' }, 'nginx']);
    });
  });

  test.concurrent("D22 the proxy's Ingress comes and goes with its settings", async () => {
    const proxy = { enablePushCache: true, reverseProxyImage: 'example.test/proxy:1' };
    const site = await openSite(cluster, { ...proxy, reverseProxyHostname: 'assets.test' });
    await cluster.untilObject(site.ingress('reverse-proxy'));
    await site.configure(proxy);
    await cluster.untilGone(site.ingress('reverse-proxy'));
    const environment = await cluster.untilCondition(site.environment, 'ConfigPublished');
    expect(messageOf(environment)).toContain('spec.reverseProxyHostname');
  });

  test.concurrent('D23 without its environment a Frontend fails, and resumes when that appears', async () => {
    const site = await openSite(cluster, null);
    const frontend = await site.frontend();
    await cluster.untilCondition(frontend, 'IngressReady', 'False', 'EnvironmentNotFound');
    expect(await get(site.ingress())).toBeUndefined();
    await site.configure();
    await cluster.untilCondition(frontend, 'IngressReady');
    await cluster.untilCondition(frontend, 'ConfigPublished');
  });

  test.concurrent('D23 a refused Ingress holds back nothing else, and clears once mended', async () => {
    const site = await openSite(cluster);
    const refused = await site.publish('cart', { frontend: { paths: ['no-slash'] } });
    expect(conditionOf(refused, 'IngressReady')).toMatchObject({
      reason: 'WriteRefused',
      message: expect.stringContaining('must be an absolute path'),
    });
    await cluster.untilCondition(await site.frontend(), 'IngressReady');
  });

  test.concurrent("D30 somebody else's Ingress is left alone, until it goes", async () => {
    const site = await openSite(cluster);
    const spec = { defaultBackend: { service: { name: 'theirs', port: { number: 80 } } } };
    const theirs = await cluster.admin.create({ ...site.ingress(), spec });
    const frontend = await cluster.untilCondition(
      await site.frontend(),
      'IngressReady',
      'False',
      'NameTaken',
    );
    expect(messageOf(frontend, 'IngressReady')).toContain(`Ingress ${site.namespace}/cart`);
    expect(await get(theirs)).toEqual(theirs);
    await cluster.admin.delete(theirs);
    await cluster.untilCondition(frontend, 'IngressReady');
  });

  test.concurrent(
    "D13 a paused Frontend's route and status are left alone, and its entries stay",
    async () => {
      const site = await openSite(cluster);
      const { status } = await site.publish('cart', withModule());
      const ingress = await get(site.ingress());
      const paused = await site.frontend('cart', {
        ...withModule(),
        disabled: true,
        frontend: { paths: ['/new'] },
      });
      await site.configure({ hostname: 'moved.test' });
      await site.publish('shop', withModule());
      await cluster.untilObject(site.ingress('shop'), ({ spec }) => spec.rules[0].host === 'moved.test');
      expect([await get(ingress), (await get(paused)).status]).toEqual([ingress, status]);
      expect(modulesIn(await get(site.configMap()))).toEqual(['cart', 'shop']);
    },
  );

  test.concurrent(
    'D29 a Frontend outside allowedNamespaces fails, and loses its route and its entries',
    async () => {
      const site = await openSite(cluster);
      const outside = await cluster.namespace('outside');
      await site.publish('cart', withModule());
      const intruder = await site.publish('intruder', withModule(), outside);
      await site.configure({ allowedNamespaces: ['site-*'] });
      await cluster.untilCondition(intruder, 'ConfigPublished', 'False', 'NamespaceNotAllowed');
      await cluster.untilGone(site.ref('networking.k8s.io/v1', 'Ingress', 'intruder', outside));
      await cluster.untilGone(site.configMap(site.namespace, outside));
      expect(modulesIn(await get(site.configMap()))).toEqual(['cart']);
    },
  );
});

describe('ConfigMaps', () => {
  test.concurrent('D16 an edit reaches every namespace, and the status says which', async () => {
    const site = await openSite(cluster);
    const other = await cluster.namespace('other');
    await site.publish('shop', withModule(), other);
    await site.publish('cart', withModule());
    const [here, there] = [await get(site.configMap()), await get(site.configMap(site.namespace, other))];
    expect([modulesIn(there), there.data]).toEqual([['cart', 'shop'], here.data]);
    const bytes = Object.values(here.data).join('').length;
    await cluster.untilObject(site.environment, ({ status }) => {
      expect(status.config).toEqual({
        hash: expect.any(String),
        bytes,
        frontends: 2,
        namespaces: [other, site.namespace],
      });
    });
    const gauge = await cluster
      .controller('ingress-config')
      .metric('tessera_config_bytes', { environment: site.namespace });
    expect(gauge).toBe(bytes);
  });

  test.concurrent(
    'D16 a Frontend that moves leaves the documents of one environment for those of the other',
    async () => {
      const [site, next] = [await openSite(cluster), await openSite(cluster)];
      await site.publish('shop', withModule());
      await site.publish('cart', withModule());
      await site.publish('cart', { ...withModule(), envName: next.namespace });
      expect(modulesIn(await get(site.configMap(next.namespace)))).toEqual(['cart']);
      await cluster.untilObject(site.configMap(), (map) => expect(modulesIn(map)).toEqual(['shop']));
    },
  );

  test.concurrent('D16 the three go with the last member, and the copies stay current', async () => {
    const target = await cluster.namespace('target');
    const site = await openSite(cluster, { targetNamespaces: [target] });
    await cluster.admin.delete(await site.publish('cart', withModule()));
    for (const suffix of ['', '-widget-registry', '-base-widget-dashboard-templates']) {
      await cluster.untilGone(site.configMap(site.namespace + suffix));
    }
    expect(modulesIn(await get(site.configMap('feo-context-cfg', target)))).toEqual([]);
  });

  test.concurrent('D22 copies go when their namespace is no longer a target', async () => {
    const target = await cluster.namespace('target');
    const site = await openSite(cluster, { targetNamespaces: [target] });
    await site.publish();
    const copy = await cluster.untilObject(site.configMap('feo-context-cfg', target));
    await site.configure();
    await cluster.untilGone(copy);
  });

  test.concurrent('D22 an edited ConfigMap is repaired', async () => {
    const site = await openSite(cluster);
    await site.publish();
    const { data } = await get(site.configMap());
    await cluster.admin.merge(site.configMap(), { data: { Caddyfile: null, 'fed-modules.json': 'edited' } });
    await cluster.untilObject(site.configMap(), (map) => expect(map.data).toEqual(data));
  });

  test.concurrent('D24 a missing target warns, fails nobody, and is filled when it appears', async () => {
    const site = await openSite(cluster, { targetNamespaces: ['late', 'late'] });
    await site.publish();
    expect(messageOf(await cluster.untilCondition(site.environment, 'ConfigPublished'))).toContain(
      '"late" does not exist',
    );
    await warned(site, site.environment, 'PublishedWithNotices');
    await cluster.admin.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'late' } });
    await cluster.untilObject(site.configMap('feo-context-cfg', 'late'));
    await cluster.untilCondition(site.environment, 'ConfigPublished', 'True', 'Published');
  });

  test.concurrent("D24 another environment's copy is left alone, until that one lets go", async () => {
    const targetNamespaces = [await cluster.namespace('shared')];
    const [first, second] = [
      await openSite(cluster, { targetNamespaces }),
      await openSite(cluster, { targetNamespaces }),
    ];
    const copy = first.configMap('feo-context-cfg', targetNamespaces[0]);
    await first.publish('first', withModule());
    await second.publish('second', withModule());
    const environment = await cluster.untilCondition(
      second.environment,
      'ConfigPublished',
      'True',
      'PublishedWithNotices',
    );
    expect(messageOf(environment)).toContain(`belongs to FrontendEnvironment ${first.namespace}`);
    expect(modulesIn(await get(copy))).toEqual(['first']);
    await first.configure();
    await cluster.untilObject(copy, (map) => expect(modulesIn(map)).toEqual(['second']));
  });

  test.concurrent("D30 somebody else's ConfigMap fails only the Frontends of its namespace", async () => {
    const site = await openSite(cluster);
    const other = await cluster.namespace('other');
    const theirs = await cluster.admin.create({
      ...site.configMap(site.namespace, other),
      data: { theirs: 'kept' },
    });
    const blocked = await cluster.untilCondition(
      await site.frontend('shop', {}, other),
      'ConfigPublished',
      'False',
      'NameTaken',
    );
    await site.publish();
    await cluster.untilObject(site.environment, ({ status }) =>
      expect(status.config.namespaces).toEqual([site.namespace]),
    );
    expect(await get(theirs)).toEqual(theirs);
    await cluster.admin.delete(theirs);
    await cluster.untilCondition(blocked, 'ConfigPublished');
  });

  test.concurrent(
    "D17 a contribution that does not fit fails its author, and the others' edits still publish",
    async () => {
      const site = await openSite(cluster);
      const large = { module: { manifestLocation: 'x'.repeat(600_000) } };
      await site.publish('first', large);
      const second = await cluster.untilCondition(
        await site.frontend('second', large),
        'ConfigPublished',
        'False',
        'ConfigTooLarge',
      );
      expect(messageOf(second)).toContain(`are ${site.namespace}/second, ${site.namespace}/first`);
      await site.publish('third', withModule());
      expect(modulesIn(await get(site.configMap()))).toEqual(['first', 'third']);
      await site.frontend('first', withModule());
      await cluster.untilCondition(second, 'ConfigPublished');
    },
  );

  test.concurrent('D21 wrongly typed navigation fails only its author, who keeps its Ingress', async () => {
    const site = await openSite(cluster);
    const bad = await site.frontend(
      'bad',
      menu({ title: 'Bad', expandable: true, routes: [{ title: 404 }] }),
    );
    await site.publish('cart', menu({ title: 'Cart' }));
    const failed = await cluster.untilCondition(bad, 'ConfigPublished', 'False', 'InvalidNavigation');
    expect(messageOf(failed)).toContain('spec.bundleSegments[0].navItems[0].routes[0].title');
    expect(conditionOf(failed, 'IngressReady').status).toBe('True');
    expect(menuIn(await get(site.configMap()))).toEqual(['Cart']);
  });

  test.concurrent('a dropped reference is a notice on its author, until the segment comes', async () => {
    const site = await openSite(cluster);
    const host = await site.publish(
      'host',
      menu({ segmentRef: { frontendName: 'guest', segmentId: 'nav' } }),
    );
    expect(messageOf(host)).toContain('no Frontend named "guest"');
    await warned(site, host, 'PublishedWithNotices');
    await site.frontend('guest', {
      navigationSegments: [{ segmentId: 'nav', navItems: [{ title: 'Guest' }] }],
    });
    await cluster.untilCondition(host, 'ConfigPublished', 'True', 'Published');
    expect(menuIn(await get(site.configMap()))).toEqual(['Guest']);
  });

  test.concurrent('D20 a module that loses its key warns', async () => {
    const site = await openSite(cluster);
    await site.publish('first', withModule('shop'));
    const loser = await site.publish('second', withModule('shop'));
    expect(messageOf(loser)).toContain(`belongs to Frontend ${site.namespace}/first`);
    await warned(site, loser, 'PublishedWithNotices');
  });
});

describe('with a gateway', () => {
  const gateway = { name: 'edge' };

  test('D32 the Ingress stays until the HTTPRoute that replaces it can be made', async () => {
    const site = await openSite(cluster);
    const frontend = await site.publish();
    await site.configure({ gateway });
    await cluster.untilCondition(frontend, 'IngressReady', 'False', 'KindNotServed');
    expect(await get(site.ingress())).toBeDefined();

    const definition = openDefinition('gateway.networking.k8s.io/v1', 'HTTPRoute', 'httproutes');
    definition.metadata.annotations = { 'api-approved.kubernetes.io': 'unapproved, a stand-in for tests' };
    await cluster.admin.define([definition]);
    await cluster.untilCondition(frontend, 'IngressReady');
    expect((await get(site.httpRoute())).spec.parentRefs).toEqual([gateway]);
    expect(await get(site.ingress())).toBeUndefined();
  });

  test('D32 a whitelist keeps the site private', async () => {
    const whitelist = ['10.0.0.0/8'];
    const site = await openSite(cluster, { whitelist });
    const frontend = await site.publish();
    const ingress = await get(site.ingress());
    await site.configure({ whitelist, gateway });
    await cluster.untilCondition(frontend, 'IngressReady', 'False', 'WhitelistUnsupported');
    expect([await get(ingress), await get(site.httpRoute())]).toEqual([ingress, undefined]);
  });

  test('D32 without the gateway the Ingress comes back', async () => {
    const site = await openSite(cluster, { gateway });
    await site.publish();
    const route = await cluster.untilObject(site.httpRoute());
    await site.configure();
    await cluster.untilGone(route);
    expect(await get(site.ingress())).toBeDefined();
  });
});

describe('across restarts', () => {
  test("D26 frontend-operator's objects are adopted, and what only it set is removed", async () => {
    const controller = cluster.controller('ingress-config');
    await controller.stop();
    const site = await openSite(cluster);
    const frontend = await site.frontend();
    const write = ({ metadata, ...rest }, owner, more, content) =>
      cluster.admin.create(
        { ...rest, metadata: { ...metadata, ...more, ownerReferences: [ownerOf(owner)] }, ...content },
        { manager: 'manager' },
      );
    const ingress = await write(
      site.ingress(),
      frontend,
      { labels: { frontend: 'cart' }, annotations: { [WHITELIST]: '10.0.0.0/8' } },
      { spec: { rules: [{ host: 'old.test' }] } },
    );
    const map = await write(
      site.configMap(),
      await get(site.environment),
      { labels: { frontendenv: site.namespace } },
      { data: { Caddyfile: 'theirs', 'search-index.json': '[{}]' } },
    );

    await controller.start();
    await cluster.untilCondition(frontend, 'ConfigPublished');
    const adopted = [await get(ingress), await get(map)];
    expect(
      adopted.map(({ metadata }) => [metadata.uid, metadata.managedFields.map(({ manager }) => manager)]),
    ).toEqual([
      [ingress.metadata.uid, ['tessera-ingress-config']],
      [map.metadata.uid, ['tessera-ingress-config']],
    ]);
    expect(adopted[0].metadata.annotations).not.toHaveProperty([WHITELIST]);
    expect(Object.keys(adopted[1].data)).toEqual([
      'Caddyfile',
      'bundles.json',
      'fed-modules.json',
      'sso-config.json',
    ]);
    expect(adopted[1].data.Caddyfile).toContain('Written by Tessera');
  });

  test('a restart writes nothing, whatever state the earlier tests left', async () => {
    const controller = cluster.controller('ingress-config');
    const since = await cluster.audit.untilQuiet();
    await controller.kill();
    await controller.start();
    await until('every Frontend has been looked at', async () => {
      const looks = await controller.metric('controller_runtime_reconcile_total', {
        controller: 'frontend',
        result: 'success',
      });
      return looks >= (await controller.metric('tessera_keys_owned', { controller: 'frontend' }));
    });
    await cluster.audit.untilQuiet();
    expect(cluster.audit.writes({ since })).toEqual([]);
  });
});

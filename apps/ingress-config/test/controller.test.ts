import { until, useCluster } from '@tessera/testing';
import { configMapScenarios } from './config-maps';
import { localeScenarios } from './locales';
import { gatewayScenarios } from './gateway';
import { routeScenarios } from './routes';
import { WHITELIST, modulesIn, openSite, withModule, ownerOf } from './site';

const cluster = useCluster({ controllers: ['ingress-config'] });
const get = (ref) => cluster.admin.get(ref);

describe('routes', () => routeScenarios(cluster));
describe('ConfigMaps', () => configMapScenarios(cluster));
describe('locales', () => localeScenarios(cluster));
describe('with a gateway', () => gatewayScenarios(cluster));

describe('across processes', () => {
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

  test('with two replicas, each environment and its Frontends stay together', async () => {
    const replicas = [cluster.controller('ingress-config'), await cluster.startController('ingress-config')];
    for (const replica of replicas) {
      await until(
        'the replicas see each other',
        async () => (await replica.metric('tessera_replicas')) === 2,
      );
    }
    const sites = await Promise.all(Array.from({ length: 8 }, () => openSite(cluster)));
    await Promise.all(sites.flatMap((site) => [site.publish('cart'), site.publish('shop')]));
    const holders = sites.map(({ namespace }) =>
      replicas.filter((replica) => replica.logs().some(({ key }) => key?.split('/')[0] === namespace)),
    );
    expect(holders.map(({ length }) => length)).toEqual(sites.map(() => 1));
  });

  test('a Frontend takes its route and its history to another replica, and so does a whole environment', async () => {
    const settings = { releases: { gated: false } };
    const sites = await Promise.all(Array.from({ length: 6 }, () => openSite(cluster, settings)));
    const [home] = sites;
    await Promise.all(sites.map((site) => site.publish('shop', withModule())));
    await home.publish('cart', { ...withModule(), title: 'first' });
    await home.publish('cart', withModule());
    const belongings = async () => {
      const revisions = await cluster.admin.list('apps/v1', 'ControllerRevision', home.namespace);
      return [await get(home.ingress()), ...revisions].map(({ metadata }) => metadata.uid);
    };
    await cluster.audit.untilQuiet({ ms: 500 });
    const before = await belongings();
    expect(before).toHaveLength(4);

    const untilModules = (site, modules) =>
      cluster.untilObject(site.configMap(), (map) => modulesIn(map).join() === modules);
    for (const [index, site] of sites.slice(1).entries()) {
      await home.publish('cart', { ...withModule(), envName: site.namespace });
      await untilModules(site, 'cart,shop');
      await untilModules(sites[index], 'shop');
    }
    expect(await belongings()).toEqual(before);
    const [first, second] = cluster.controllers;
    const hasHeld = (replica) => replica.logs().some(({ key }) => key === `${home.namespace}/cart`);
    expect([first, second].map(hasHeld)).toEqual([true, true]);

    const since = await cluster.audit.untilQuiet();
    const keys = (await first.metric('tessera_keys_owned')) + (await second.metric('tessera_keys_owned'));
    await second.stop();
    await until('the first has every key', async () => (await first.metric('tessera_keys_owned')) === keys);
    await cluster.audit.untilQuiet();
    expect(cluster.audit.writes({ since })).toEqual([]);
  });
});

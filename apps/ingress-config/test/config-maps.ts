// Run by controller.test.ts, so that all share one control plane.
import { conditionOf } from '@tessera/objects';
import { menu, menuIn, messageOf, modulesIn, openSite, warned, withModule } from './site';

export function configMapScenarios(cluster) {
  const get = (ref) => cluster.admin.get(ref);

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
}

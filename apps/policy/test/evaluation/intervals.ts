import { until } from '@tessera/testing';
import { inform, messagesOf, must, siteIn } from '../site';

export function intervals(cluster) {
  test.concurrent(
    'D5: an interval evaluates again and again, and writes status only for a change',
    async () => {
      const site = await siteIn(cluster);
      const settings = await cluster.admin.apply(site.configMap('settings'));
      const evaluationInterval = { compliant: '100ms', noncompliant: '100ms' };
      const policy = await site.settle(
        site.policy(
          [must(site.configMap('settings'))],
          { ...inform, evaluationInterval },
          { name: 'polled' },
        ),
      );
      await until(
        'it has been evaluated five times',
        async () =>
          (await cluster.controller('policy').metric('config_policy_evaluation_total', { name: 'polled' })) >=
          5,
      );
      expect(await site.untilWrites(1, { subresource: 'status' })).toHaveLength(1);

      await cluster.admin.delete(settings);
      await site.evaluated(policy, ({ status }) => status.compliant === 'NonCompliant');
    },
  );

  test.concurrent('never waits for a trigger: a newly selected namespace, or a cleared state', async () => {
    const site = await siteIn(cluster);
    const settings = site.configMap('settings', undefined, { namespace: undefined });
    const spec = {
      evaluationInterval: { compliant: 'never', noncompliant: 'never' },
      namespaceSelector: { include: [site.namespace, `${site.namespace}-*`] },
    };
    const policy = await site.evaluated(await cluster.admin.apply(site.policy([must(settings)], spec)));
    expect(messagesOf(policy)[0]).toMatch(/due to spec.evaluationInterval.compliant being set to "never".$/);

    const namespace = `${site.namespace}-b`;
    await cluster.admin.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
    await site.evaluated(policy, ({ status }) => status.relatedObjects.length === 2);
    await cluster.admin.delete(site.configMap('settings'));
    await cluster.audit.untilQuiet({ namespace: site.namespace, ms: 500 });
    expect(await site.configMaps()).toEqual([]);
    await cluster.admin.merge(policy, { status: { compliant: null } }, { subresource: 'status' });
    await cluster.untilObject(site.configMap('settings'));
  });

  test.concurrent('a kind that cannot be watched needs an interval', async () => {
    const site = await siteIn(cluster);
    const templates = [must({ apiVersion: 'v1', kind: 'ComponentStatus', metadata: { name: 'etcd-0' } })];
    await site.violation(site.policy(templates, inform), /it may require evaluationInterval to be set/);
    await site.settle(
      site.policy(templates, { ...inform, evaluationInterval: { compliant: '1h', noncompliant: '1h' } }),
    );
  });
}

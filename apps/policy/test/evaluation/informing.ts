import { until } from '@tessera/testing';
import { deployment, historyOf, inform, messagesOf, must, siteIn } from '../site';

export function informing(cluster) {
  test.concurrent('reports drift by watch, with a diff, and writes nothing to the object', async () => {
    const site = await siteIn(cluster);
    const settings = await cluster.admin.apply(site.configMap('settings'));
    const policy = await site.settle(
      site.policy([must(site.configMap('settings'), { recordDiff: 'InStatus' })], inform),
    );
    await cluster.admin.merge(settings, { data: { key: 'other' } });

    const drifted = await site.evaluated(policy, ({ status }) => status.compliant === 'NonCompliant');
    expect(messagesOf(drifted)).toEqual([
      `configmaps [settings] found but not as specified in namespace ${site.namespace}`,
    ]);
    expect(drifted.status.relatedObjects[0].properties.diff).toContain('-  key: other\n+  key: value\n');
    expect(site.writes({ resource: 'configmaps' })).toEqual([]);
  });

  test.concurrent('leaves defaults and dropped zero values to a dry run', async () => {
    const site = await siteIn(cluster);
    const web = deployment(site, { stdin: false });
    await cluster.admin.apply(web);
    const policy = await site.settle(site.policy([must(web, { complianceType: 'mustonlyhave' })], inform));
    expect(policy.status.relatedObjects[0].properties).toMatchObject({
      matchesAfterDryRun: true,
      createdByPolicy: false,
    });
  });

  test.concurrent('a nameless template follows the list, and never writes', async () => {
    const site = await siteIn(cluster);
    await cluster.admin.apply(site.configMap('other', { key: 'other' }));
    const policy = await site.violation(
      site.policy([must(site.configMap(undefined))]),
      /^configmaps found but not as/,
    );
    await cluster.admin.apply(site.configMap('match'));
    expect(messagesOf(await site.settled(policy))[0]).toMatch(/^configmaps \[match\] found as specified/);
    expect(site.writes({ resource: 'configmaps' })).toEqual([]);
  });

  test.concurrent('a custom message goes to the history and to the owner', async () => {
    const site = await siteIn(cluster);
    const { apiVersion, kind, metadata } = await cluster.admin.apply(
      site.configMap('parent', { size: 'large' }),
    );
    const ownerReferences = [{ apiVersion, kind, name: 'parent', uid: metadata.uid }];
    const customMessage = {
      compliant: '{{ range .Policy.status.relatedObjects }}{{ .object.data.size }}{{ end }}',
    };
    const policy = await site.settle(
      site.policy([must(site.configMap('parent', {}))], { customMessage }, { ownerReferences }),
    );

    expect(historyOf(policy)).toEqual(['Compliant; large']);
    const [event] = await site.untilEvents(`policy: ${site.namespace}/rule`);
    expect(event).toMatchObject({
      type: 'Normal',
      message: 'Compliant; large',
      action: 'ComplianceStateUpdate',
      involvedObject: { name: 'parent', uid: metadata.uid },
      related: { name: 'rule', uid: policy.metadata.uid },
      source: { component: 'configuration-policy-controller', host: 'policy-0' },
    });
    const micros = Number(BigInt(`0x${event.metadata.name.slice('parent.'.length)}`) / 1000n);
    expect(Math.floor(micros / 1000)).toBe(Date.parse(policy.status.history[0].lastTimestamp));
    const [update] = await site.untilEvents('PolicyUpdate');
    expect(update.message).toBe(`Policy status is Compliant: ${messagesOf(policy)[0]}`);
  });

  test.concurrent('an object is held only while a policy reads it', async () => {
    const site = await siteIn(cluster);
    const reading = (name) => site.policy([must(site.configMap('settings'))], inform, { name });
    const fetches = async () => {
      await cluster.audit.untilQuiet({ namespace: site.namespace, ms: 500 });
      return cluster.audit.requests({ namespace: site.namespace, verb: 'get', name: 'settings' }).length;
    };
    await site.violation(site.policy([must(site.configMap('absent'))], inform), /not found/);
    await site.violation(reading('first'), /not found/);
    await cluster.admin.apply(site.configMap('settings'));
    await site.settled(reading('first'));
    await site.settle(reading('second'));
    expect(await fetches()).toBe(0);

    for (const name of ['first', 'second']) await site.settle(site.policy([], inform, { name }));
    await fetches();
    await site.settle(reading('third'));
    expect(await fetches()).toBe(1);
  });

  test.concurrent("serves a policy's metrics until it is deleted", async () => {
    const site = await siteIn(cluster);
    const manifest = site.policy(
      [must(site.configMap('absent'))],
      { ...inform, severity: 'high' },
      { name: 'measured' },
    );
    const policy = await site.violation(manifest, /not found/);
    const controller = cluster.controller('policy');
    await until('it is scraped', () =>
      controller
        .metric('cluster_policy_governance_info', { policy: 'measured', severity: 'high' })
        .then((value) => value === 1),
    );
    expect(await controller.metric('config_policy_evaluation_total', { name: 'measured' })).toBeGreaterThan(
      0,
    );
    await site.remove(policy);
    await until('its series are gone', async () => !(await controller.metrics()).includes('"measured"'));
  });
}

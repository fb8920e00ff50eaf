import { deployment, historyOf, must, siteIn } from '../site';

export function drifting(cluster) {
  /** A settled policy of a name of its own, since the metric has no namespace, and what it does from now on. */
  async function settledOn(site, templates, metadata = {}) {
    const name = site.namespace;
    const policy = await site.settle(site.policy(templates, {}, { name, ...metadata }));
    const quiet = () => cluster.audit.untilQuiet({ namespace: site.namespace, ms: 1000 });
    const evaluations = () => cluster.controller('policy').metric('config_policy_evaluation_total', { name });
    const [since, before] = [await quiet(), await evaluations()];
    return {
      policy,
      /** Waits until the history has grown by `entries`, and nothing more happens. */
      async after(entries) {
        const known = policy.status.history.length;
        await site.evaluated(policy, ({ status }) => status.history.length >= known + entries);
        await quiet();
        const stored = await cluster.admin.get(policy);
        return {
          stored,
          said: historyOf(stored)
            .slice(known)
            .map((message) => /\] (.*?) in namespace/.exec(message)[1]),
          evaluations: (await evaluations()) - before,
          requests: cluster.audit.requests({ app: 'policy', namespace: site.namespace, since }),
        };
      },
    };
  }
  const REPAIR = ['found but not as specified', 'was updated successfully', 'found as specified'];
  const drift = (site) => cluster.admin.merge(site.configMap('settings'), { data: { key: 'other' } });

  test.concurrent('a repair takes one evaluation and seven requests', async () => {
    const site = await siteIn(cluster);
    await cluster.admin.apply(site.configMap('settings'));
    const { after } = await settledOn(site, [must(site.configMap('settings'), { recordDiff: 'InStatus' })]);
    await drift(site);
    const { stored, said, evaluations, requests } = await after(3);
    expect(said).toEqual(REPAIR);
    expect(evaluations).toBe(1);
    expect(requests.map(({ resource }) => resource).sort()).toEqual([
      ...['configmaps', 'configmaps'],
      ...['configurationpolicies', 'configurationpolicies'],
      ...['events', 'events', 'events'],
    ]);
    const told = (await site.events('PolicyUpdate')).map(({ message }) => message.replace(/^.*?: /, ''));
    expect(told.sort()).toEqual(
      historyOf(stored)
        .map((message) => message.replace(/^.*? - /, ''))
        .sort(),
    );
    expect(stored.status.relatedObjects[0].properties.diff).toContain('+  key: value');
  });

  test.concurrent('the next evaluation finds what a repair has stored', async () => {
    const site = await siteIn(cluster);
    const web = await cluster.admin.apply(deployment(site));
    const templates = [
      must(deployment(site)),
      must(site.configMap('absent'), { complianceType: 'mustnothave' }),
    ];
    const { after } = await settledOn(site, templates);
    await cluster.admin.apply(deployment(site, { image: 'web:2' }));
    const repaired = await after(3);
    expect(repaired.evaluations).toBe(1);
    await cluster.admin.merge(web, { metadata: { labels: { look: 'again' } } });
    const again = await after(3);
    expect(again.evaluations).toBe(2);
    expect(again.stored).toEqual(repaired.stored);
  });

  test.concurrent('the owner gets an Event for each entry of the history, with its time', async () => {
    const site = await siteIn(cluster);
    const { apiVersion, kind, metadata } = await cluster.admin.apply(site.configMap('parent'));
    const ownerReferences = [{ apiVersion, kind, name: 'parent', uid: metadata.uid }];
    const { after } = await settledOn(site, [must(site.configMap('settings'))], { ownerReferences });
    await drift(site);
    const { stored, said } = await after(3);
    expect(said).toEqual(REPAIR);
    const events = await site.events(`policy: ${site.namespace}/${site.namespace}`);
    expect(events.map(({ message }) => message)).toEqual(historyOf(stored));
    expect(
      events.map(({ metadata }) => BigInt(`0x${metadata.name.split('.')[1]}`) / 1000n).reverse(),
    ).toEqual(
      stored.status.history.map(({ lastTimestamp: time }) =>
        BigInt(Date.parse(time) * 1000 + Number(time.slice(-4, -1))),
      ),
    );
  });

  test.concurrent('a change that lands while the repair is being reported is repaired too', async () => {
    const site = await siteIn(cluster);
    const { after } = await settledOn(site, [must(site.configMap('settings'))]);
    let again;
    await cluster.webhook({
      namespace: site.namespace,
      resources: ['configurationpolicies/status'],
      review: async () => void (await (again ??= drift(site))),
    });
    await drift(site);
    expect(await after(6)).toMatchObject({ said: [...REPAIR, ...REPAIR], evaluations: 2 });
    expect((await cluster.admin.get(site.configMap('settings'))).data).toEqual({ key: 'value' });
  });

  test.concurrent('a repair that a webhook undoes is not taken for settled', async () => {
    const site = await siteIn(cluster);
    const { after } = await settledOn(site, [must(site.configMap('settings'))]);
    let undone = 0;
    await cluster.webhook({
      namespace: site.namespace,
      resources: ['configmaps'],
      review: ({ dryRun, object }) =>
        !dryRun && object.data.key === 'value' && undone++ === 0
          ? { patch: [{ op: 'replace', path: '/data/key', value: 'theirs' }] }
          : undefined,
    });
    await drift(site);
    expect(await after(5)).toMatchObject({ said: [...REPAIR.slice(0, 2), ...REPAIR], evaluations: 2 });
    expect((await cluster.admin.get(site.configMap('settings'))).data).toEqual({ key: 'value' });
  });

  test.concurrent('a template that looked the object up sees the repair', async () => {
    const site = await siteIn(cluster);
    await cluster.admin.apply(site.configMap('settings'));
    const copy = site.configMap('copy', { key: '{{ fromConfigMap .ObjectNamespace "settings" "key" }}' });
    await cluster.admin.apply(site.configMap('copy'));
    const { after } = await settledOn(site, [must(copy), must(site.configMap('settings'))]);
    await drift(site);
    await after(6);
    expect((await cluster.admin.get(copy)).data).toEqual({ key: 'value' });
  });
}

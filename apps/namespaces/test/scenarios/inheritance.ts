import {
  CREATED_BY,
  PARENT,
  TEMPLATE,
  TYPE,
  UNCHECKED,
  actionsOn,
  configMap,
  namespace,
  subNamespace,
} from '../fixtures';

export function inheritanceScenarios(cluster) {
  const {
    root,
    child,
    family,
    template,
    instance,
    sub,
    label,
    labelsOf,
    untilLabel,
    untilWarning,
    terminate,
  } = actionsOn(cluster);

  test.concurrent(
    "a label removed from a root leaves three levels, and a tenant's own label stays",
    async () => {
      const top = await root({ team: 'a' });
      const first = await sub(top);
      const second = await sub(first);
      const third = await sub(second);
      await untilLabel(third, 'team', 'a');
      await label(second, { mine: 'yes', tier: 'gold' });
      await label(top, { team: null });
      for (const name of [first, second, third]) await untilLabel(name, 'team', undefined);
      expect(await labelsOf(second)).toMatchObject({ mine: 'yes', tier: 'gold' });
    },
  );

  test.concurrent('an annotation comes and goes with that of the parent', async () => {
    const [parent, name] = await family();
    await cluster.admin.merge(namespace(parent), { metadata: { annotations: { owner: 'ann', other: 'x' } } });
    await cluster.untilObject(namespace(name), ({ metadata }) =>
      expect(metadata.annotations).toEqual({ owner: 'ann' }),
    );
    await cluster.admin.merge(namespace(parent), { metadata: { annotations: { owner: null } } });
    await cluster.untilObject(namespace(name), ({ metadata }) =>
      expect(metadata.annotations).toBeUndefined(),
    );
  });

  test.concurrent('templates chain, and a wide glob passes on none of the markers', async () => {
    const middle = await instance(await template({ team: 'a', 'example.com/zone': 'eu' }), {
      [TYPE]: 'template',
    });
    const name = await instance(middle);
    const { metadata } = await untilLabel(name, 'team', 'a');
    expect(metadata.labels).toEqual({
      team: 'a',
      'example.com/zone': 'eu',
      [TEMPLATE]: middle,
      'kubernetes.io/metadata.name': name,
    });
  });

  test.concurrent("a spec key wins over the parent's, until the spec drops it", async () => {
    const parent = await root({ team: 'a' });
    const name = await sub(parent, { labels: { team: 'b' } });
    expect((await labelsOf(name)).team).toBe('b');
    await cluster.admin.merge(subNamespace(parent, name), { spec: { labels: null } });
    await untilLabel(name, 'team', 'a');
  });

  test.concurrent('a spec key goes further down only if it is also inherited', async () => {
    const below = await child(await sub(await root(), { labels: { team: 'b', stage: 'dev' } }));
    expect((await untilLabel(below, 'team', 'b')).metadata.labels.stage).toBeUndefined();
  });

  test.concurrent('a dropped key survives where another manager also owns it', async () => {
    const [parent, name] = await family({ team: 'a', tier: 'gold' });
    await untilLabel(name, 'team', 'a');
    await cluster.admin.apply(namespace(name, { team: 'a' }), { manager: 'tenant' });
    await label(parent, { team: null, tier: null });
    expect((await untilLabel(name, 'tier', undefined)).metadata.labels.team).toBe('a');
  });

  test.concurrent.each([
    ['edited', 'b'],
    ['removed', null],
  ])('an inherited key that is %s is restored', async (_how, team) => {
    const [, name] = await family({ team: 'a' });
    await untilLabel(name, 'team', 'a');
    expect((await label(name, { team })).metadata.labels.team).not.toBe('a');
    await untilLabel(name, 'team', 'a');
  });

  test.concurrent('keys that only the old source had go with a move', async () => {
    const [, name] = await family({ team: 'a', tier: 'gold' });
    await untilLabel(name, 'tier', 'gold');
    await label(name, { [PARENT]: await root({ team: 'b' }) });
    expect((await untilLabel(name, 'team', 'b')).metadata.labels.tier).toBeUndefined();
  });

  test.concurrent('without a source, inherited keys stay and update copies go', async () => {
    const [parent, name] = await family({ team: 'a' });
    await cluster.admin.create(configMap(parent, 'update'));
    await Promise.all([untilLabel(name, 'team', 'a'), cluster.untilObject(configMap(name))]);
    await label(name, { [PARENT]: null });
    await cluster.untilGone(configMap(name));
    expect(await labelsOf(name)).toEqual({
      team: 'a',
      [CREATED_BY]: 'accurate',
      'kubernetes.io/metadata.name': name,
    });
  });

  test.concurrent('a missing source changes nothing, is warned of, and is waited for', async () => {
    const parent = await root({ team: 'a' });
    const name = await child(parent, UNCHECKED);
    await cluster.admin.create(configMap(parent, 'update'));
    await Promise.all([untilLabel(name, 'team', 'a'), cluster.untilObject(configMap(name))]);
    await label(name, { [PARENT]: 'late' });
    expect((await untilWarning(namespace(name), 'SourceNotFound')).message).toContain('late');
    expect((await labelsOf(name)).team).toBe('a');
    expect(await cluster.admin.get(configMap(name))).toBeDefined();
    await cluster.admin.create(namespace('late', { [TYPE]: 'root', team: 'b' }));
    await untilLabel(name, 'team', 'b');
  });

  test.concurrent('a terminating namespace gets no labels, and its sibling does', async () => {
    const [parent, going] = await family({ team: 'a' });
    const sibling = await child(parent);
    await untilLabel(going, 'team', 'a');
    await terminate(going);
    await label(parent, { team: 'b' });
    await untilLabel(sibling, 'team', 'b');
    expect((await labelsOf(going)).team).toBe('a');
  });

  test.concurrent('a cycle that got past admission is held still until it is broken', async () => {
    const ring = ['ring-a', 'ring-b', 'ring-c'];
    for (const [index, name] of ring.entries()) {
      await cluster.admin.create(namespace(name, { ...UNCHECKED, [PARENT]: ring[(index + 1) % 3] }));
    }
    await Promise.all(ring.map((name) => untilWarning(namespace(name), 'SourceCycle')));
    for (const name of ring) await label(name, { team: name });
    await cluster.audit.untilQuiet({ ms: 500, name: 'ring-a' });
    for (const name of ring) expect((await labelsOf(name)).team).toBe(name);
    await label('ring-c', { [PARENT]: null, [TYPE]: 'root' });
    await untilLabel('ring-a', 'team', 'ring-c');
  });
}

import {
  CREATED_BY,
  FINALIZER,
  FROM,
  PARENT,
  PROPAGATE,
  TYPE,
  actionsOn,
  configMap,
  namespace,
  subNamespace,
} from '../fixtures';

/** What Accurate, an earlier config or an outage left behind is made while the controller is stopped. */
export function takeoverScenarios(cluster, controller) {
  const { label, labelsOf, untilLabel, untilData, barrier } = actionsOn(cluster);
  const managersOf = ({ metadata }) => metadata.managedFields.map(({ manager }) => manager).sort();
  const child = (name, labels?) => namespace(name, { [PARENT]: 'old', [CREATED_BY]: 'accurate', ...labels });
  const copy = (into, name, data, mode = 'update') => ({
    ...configMap(into, mode, data),
    metadata: {
      namespace: into,
      name,
      labels: { [CREATED_BY]: 'accurate' },
      annotations: { [PROPAGATE]: mode, [FROM]: 'old' },
    },
  });
  const accurate = { manager: 'accurate-controller' };
  const nameless = { manager: 'Go-http-client' };
  let since;

  beforeAll(async () => {
    const { admin } = cluster;
    await admin.create(namespace('old', { [TYPE]: 'root', team: 'a' }));
    await admin.create(configMap('old', 'update', { a: '1' }));
    await controller().stop();

    const exempt = { unchecked: 'true' };
    await admin.create(child('old-created', { ...exempt, team: 'a', tier: 'stale' }), accurate);
    await admin.apply(child('old-applied', { ...exempt, tier: 'stale' }), accurate);
    await admin.create(child('old-nameless', { ...exempt, tier: 'stale', theirs: 'x' }), nameless);
    await admin.apply(child('old-config', { ...exempt, dropped: 'x' }), { manager: 'tessera-namespaces' });
    await admin.create(copy('old-created', 'settings', { a: '1', stale: 'x' }), accurate);
    await admin.create(copy('old-nameless', 'settings', { a: '1', stale: 'x' }), nameless);
    await admin.create(copy('old-applied', 'orphan', { a: '1' }), accurate);
    await admin.create(copy('old-applied', 'edited', { a: 'mine' }, 'create'), accurate);
    await admin.merge(
      namespace('old-created'),
      { metadata: { labels: { mine: 'x' }, annotations: { mine: 'x' } } },
      { manager: 'kubectl-label' },
    );
    await admin.apply({ ...namespace('old-created', undefined, { owner: 'stale' }) }, accurate);
    since = cluster.audit.mark();
    await controller().start();
  });

  test("the stale keys of a namespace that Accurate created go, and kubectl's stay", async () => {
    const live = await untilLabel('old-created', 'tier', undefined);
    expect(live.metadata.labels).toEqual({
      team: 'a',
      mine: 'x',
      [PARENT]: 'old',
      [CREATED_BY]: 'accurate',
      'kubernetes.io/metadata.name': 'old-created',
    });
    expect(live.metadata.annotations).toEqual({ mine: 'x' });
    expect(managersOf(live)).toEqual(['kubectl-label', 'tessera-namespaces']);
    await cluster.audit.untilQuiet({ ms: 300 });
    expect(cluster.audit.writes({ since, resource: 'namespaces', name: 'old-created' })).toHaveLength(2);
  });

  test('the stale keys that Accurate applied go', async () => {
    expect(managersOf(await untilLabel('old-applied', 'tier', undefined))).toEqual(['tessera-namespaces']);
  });

  test('of a nameless Go program, only configured keys are taken', async () => {
    expect((await untilLabel('old-nameless', 'tier', undefined)).metadata.labels.theirs).toBe('x');
  });

  test('what a nameless Go program sets afterwards is its own', async () => {
    await cluster.admin.merge(
      namespace('old-nameless'),
      { metadata: { labels: { tier: 'mine' } } },
      nameless,
    );
    await label('old', { team: 'b' });
    await untilLabel('old-nameless', 'team', 'b');
    expect((await labelsOf('old-nameless')).tier).toBe('mine');
  });

  test('a key that the config no longer names goes', async () => {
    await untilLabel('old-config', 'dropped', undefined);
  });

  test.each(['old-created', 'old-nameless'])('the update copy in %s loses its stale key', async (into) => {
    expect(managersOf(await untilData(configMap(into), { a: '1' }))).toEqual(['tessera-namespaces']);
  });

  test('an update copy whose source went meanwhile is deleted', async () => {
    await cluster.untilGone(copy('old-applied', 'orphan', {}));
  });

  test('a create copy is not touched', async () => {
    await barrier('old', 'old-applied');
    expect(cluster.audit.writes({ name: 'edited' })).toEqual([]);
  });

  test("Accurate's stale condition leaves a SubNamespace", async () => {
    const wanted = subNamespace('old', 'old-applied');
    await cluster.admin.create({ ...wanted, metadata: { ...wanted.metadata, finalizers: [FINALIZER] } });
    const conditions = [
      {
        type: 'Stalled',
        status: 'True',
        reason: 'Conflict',
        message: '',
        lastTransitionTime: '2020-01-01T00:00:00Z',
      },
    ];
    await cluster.admin.apply(
      { ...wanted, status: { observedGeneration: 1, conditions } },
      { ...accurate, subresource: 'status' },
    );
    const live = await cluster.untilObject(wanted, ({ status }) =>
      expect(status).toEqual({ observedGeneration: 1 }),
    );
    expect(managersOf(live)).not.toContain('accurate-controller');
  });
}

import { CREATED_BY, FINALIZER, PARENT, TYPE, actionsOn, namespace, subNamespace } from '../fixtures';

export function subNamespaceScenarios(cluster) {
  const { root, child, sub, label, labelsOf, untilLabel, untilWarning, terminate, finalize } =
    actionsOn(cluster);
  const isTerminating = async (name) =>
    !!(await cluster.admin.get(namespace(name))).metadata.deletionTimestamp;

  test.concurrent('the finalizer is added beside others, and the spec is left alone', async () => {
    const parent = await root();
    const wanted = subNamespace(parent, `${parent}-a`, { labels: { stage: 'dev' } });
    await cluster.admin.create({
      ...wanted,
      metadata: { ...wanted.metadata, finalizers: ['example.com/other'] },
    });
    const live = await cluster.untilObject(wanted, ({ status }) => !!status);
    expect(live.metadata).toMatchObject({ finalizers: ['example.com/other', FINALIZER], generation: 1 });
  });

  test.concurrent(
    'a missing namespace is created with all its labels and annotations in one write',
    async () => {
      const parent = await root({ team: 'a', private: 'x' });
      const name = await sub(parent, {
        labels: { stage: 'dev', ignored: 'x' },
        annotations: { note: 'hi', other: 'x' },
      });
      const { metadata } = await cluster.admin.get(namespace(name));
      expect(metadata.labels).toEqual({
        team: 'a',
        stage: 'dev',
        [PARENT]: parent,
        [CREATED_BY]: 'accurate',
        'kubernetes.io/metadata.name': name,
      });
      expect(metadata.annotations).toEqual({ note: 'hi' });
      expect((await cluster.admin.get(subNamespace(parent, name))).status).toEqual({ observedGeneration: 1 });
      expect(await cluster.audit.untilWrites(1, { resource: 'namespaces', name })).toHaveLength(1);
    },
  );

  test.concurrent('a namespace that is already a child follows the spec', async () => {
    const parent = await root();
    const name = await sub(parent, { labels: { stage: 'dev' } }, await child(parent));
    await cluster.admin.merge(subNamespace(parent, name), { spec: { labels: { stage: 'prod' } } });
    await untilLabel(name, 'stage', 'prod');
    await cluster.untilObject(subNamespace(parent, name), ({ status }) =>
      expect(status).toEqual({ observedGeneration: 2 }),
    );
  });

  test.concurrent('a namespace without a parent is a conflict, and is left alone', async () => {
    const [parent, name] = [await root({ team: 'a' }), await cluster.namespace()];
    await sub(parent, { labels: { stage: 'dev' } }, name);
    const { status } = await cluster.untilCondition(
      subNamespace(parent, name),
      'Stalled',
      'True',
      'Conflict',
    );
    expect(status.conditions[0].message).toBe(`namespace ${name} already exists and has no parent`);
    expect(await labelsOf(name)).toEqual({ 'kubernetes.io/metadata.name': name });
  });

  test.concurrent(
    "another parent's child is a conflict, whose time does not move with the spec",
    async () => {
      const [mine, theirs] = [await root(), await root()];
      const ref = subNamespace(mine, await sub(mine, {}, await child(theirs)));
      const conditions = [
        {
          ...(await cluster.admin.get(ref)).status.conditions[0],
          lastTransitionTime: '2020-01-01T00:00:00Z',
        },
      ];
      await cluster.admin.merge(ref, { status: { conditions } }, { subresource: 'status' });
      await cluster.admin.merge(ref, { spec: { labels: { stage: 'dev' } } });
      const { status } = await cluster.untilCondition(ref, 'Stalled', 'True', 'Conflict');
      expect(status.conditions).toEqual([{ ...conditions[0], observedGeneration: 2 }]);
      expect(conditions[0].message).toContain(`is a child of ${theirs}`);
    },
  );

  test.concurrent('a conflict clears once the other namespace has gone', async () => {
    const [parent, name] = [await root(), await cluster.namespace()];
    await sub(parent, {}, name);
    await cluster.admin.delete(namespace(name));
    await finalize(name);
    await untilLabel(name, PARENT, parent);
    await cluster.untilObject(subNamespace(parent, name), ({ status }) =>
      expect(status).toEqual({ observedGeneration: 1 }),
    );
  });

  test.concurrent('a sub-namespace that is deleted by hand comes back', async () => {
    const name = await sub(await root());
    const { uid } = (await cluster.admin.get(namespace(name))).metadata;
    await cluster.admin.delete(namespace(name));
    await finalize(name);
    await cluster.untilObject(namespace(name), ({ metadata }) => expect(metadata.uid).not.toBe(uid));
  });

  test.concurrent('deleting it deletes the namespace, and does not wait for that', async () => {
    const parent = await root();
    const name = await sub(parent);
    await cluster.admin.delete(subNamespace(parent, name));
    await cluster.untilGone(subNamespace(parent, name));
    expect(await isTerminating(name)).toBe(true);
  });

  test.concurrent("deleting it spares a namespace that is not its parent's", async () => {
    const parent = await root();
    const name = await sub(parent, {}, await child(await root()));
    await cluster.admin.delete(subNamespace(parent, name));
    await cluster.untilGone(subNamespace(parent, name));
    expect(await isTerminating(name)).toBe(false);
  });

  test.concurrent('deleting it sends nothing to a namespace that is terminating', async () => {
    const parent = await root();
    const name = await sub(parent);
    await terminate(name);
    await cluster.admin.delete(subNamespace(parent, name));
    await cluster.untilGone(subNamespace(parent, name));
    expect(cluster.audit.writes({ verb: 'delete', name })).toEqual([]);
  });

  test.concurrent('deleting it releases only our finalizer when the namespace is missing', async () => {
    const parent = await root();
    const ref = subNamespace(parent, await sub(parent, {}, await cluster.namespace()));
    // No longer a root, so the namespace cannot be made again.
    await label(parent, { [TYPE]: null });
    await cluster.admin.delete(namespace(ref.metadata.name));
    await finalize(ref.metadata.name);
    expect((await untilWarning(ref, 'WriteRefused')).message).toContain('neither a root nor a sub-namespace');
    await cluster.admin.jsonPatch(ref, [
      { op: 'add', path: '/metadata/finalizers/0', value: 'example.com/other' },
    ]);
    await cluster.admin.delete(ref);
    await cluster.untilObject(ref, ({ metadata }) =>
      expect(metadata.finalizers).toEqual(['example.com/other']),
    );
  });

  test.concurrent('its spec cannot set the labels that define the tree', async () => {
    const parent = await root();
    const labels = await labelsOf(await sub(parent, { labels: { [PARENT]: 'default', [TYPE]: 'root' } }));
    expect([labels[PARENT], labels[TYPE]]).toEqual([parent, undefined]);
  });
}

import { once } from 'node:events';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { until } from '@tessera/testing';
import { actionsOn, base64, configMap, object } from '../fixtures';

export function otherWriterScenarios(cluster, controller) {
  const { root, child, family, barrier, untilData } = actionsOn(cluster);

  /** A mutating webhook that sets `data.a` of every ConfigMap in namespaces labelled `rewritten`. */
  async function startRewriter() {
    const patch = base64(JSON.stringify([{ op: 'add', path: '/data', value: { a: 'rewritten' } }]));
    const server = createServer(cluster.plane.tls, async (request, reply) => {
      const { apiVersion, kind, request: asked } = await json(request);
      const response = { uid: asked.uid, allowed: true, patchType: 'JSONPatch', patch };
      reply.setHeader('content-type', 'application/json').end(JSON.stringify({ apiVersion, kind, response }));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const configuration = await cluster.admin.create({
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'MutatingWebhookConfiguration',
      metadata: { name: 'rewriter' },
      webhooks: [
        {
          name: 'rewriter.example.com',
          clientConfig: {
            url: `https://127.0.0.1:${server.address().port}`,
            caBundle: base64(cluster.plane.tls.cert),
          },
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          namespaceSelector: { matchLabels: { rewritten: 'true' } },
          rules: [
            {
              apiGroups: [''],
              apiVersions: ['v1'],
              resources: ['configmaps'],
              operations: ['CREATE', 'UPDATE'],
            },
          ],
        },
      ],
    });
    return { configuration, close: () => server.close().closeAllConnections() };
  }

  test('a value that admission rewrites is sent once', async () => {
    const rewriter = await startRewriter();
    try {
      const parent = await root();
      const name = await child(parent, { rewritten: 'true' });
      await until(
        'the rewriter is in force',
        async () => (await cluster.admin.apply(object('ConfigMap', name, 'probe'))).data,
      );
      const original = await cluster.admin.create(configMap(parent, 'update', { a: '1' }));
      await untilData(configMap(name), { a: 'rewritten' });
      await cluster.admin.merge(original, { data: { a: '2' } });
      await barrier(parent, name);
      await barrier(parent, name);
      expect(await cluster.audit.untilWrites(2, { namespace: name, name: 'settings' })).toHaveLength(2);
      await cluster.admin.delete(original);
    } finally {
      await cluster.admin.delete(rewriter.configuration);
      rewriter.close();
    }
  });

  test.each([
    ['editing', (copy) => cluster.admin.merge(copy, { data: { a: 'theirs' } })],
    ['deleting', (copy) => cluster.admin.delete(copy)],
  ])('a writer that keeps %s a copy is answered more and more slowly', async (_how, undo) => {
    const [parent, name] = await family();
    await cluster.admin.create(configMap(parent, 'update', { a: '1' }));
    await until('the controller pauses', async () => {
      await undo(await untilData(configMap(name), { a: '1' }));
      return controller()
        .logs()
        .some(({ msg, key }) => key === name && msg.includes('another writer keeps undoing'));
    });
    await untilData(configMap(name), { a: '1' });
  });
}

import { createCipheriv } from 'node:crypto';
import { MARK, base64, deployment, historyOf, must, siteIn } from '../site';

const containersOf = (object) => object.spec.template.spec.containers;

export function enforcing(cluster) {
  test.concurrent('creates, reports both steps, and puts drift right', async () => {
    const site = await siteIn(cluster);
    const settings = site.configMap('settings');
    const policy = await site.settle(site.policy([must(settings)]));
    const where = `in namespace ${site.namespace}`;
    expect(historyOf(policy)).toEqual([
      `NonCompliant; violation - configmaps [settings] not found ${where}`,
      `Compliant; notification - configmaps [settings] was created successfully ${where}`,
      `Compliant; notification - configmaps [settings] found as specified ${where}`,
    ]);
    expect(policy.metadata.finalizers).toBeUndefined();

    await cluster.admin.merge(settings, { data: { key: 'other', extra: 'kept' } });
    await cluster.untilObject(settings, ({ data }) => expect(data).toEqual({ key: 'value', extra: 'kept' }));
  });

  test.concurrent('two policies that set different fields of one object do not undo each other', async () => {
    const site = await siteIn(cluster);
    const shared = await cluster.admin.apply(site.configMap('shared', { theirs: '0' }));
    const first = await site.settle(
      site.policy([must(site.configMap('shared', { a: '1' }))], {}, { name: 'a' }),
    );
    await site.settle(site.policy([must(site.configMap('shared', { b: '2' }))], {}, { name: 'b' }));
    await site.settled(first);
    expect((await cluster.admin.get(shared)).data).toEqual({ theirs: '0', a: '1', b: '2' });
    const writes = await site.untilWrites(2, { resource: 'configmaps' });
    expect(writes.map(({ verb }) => verb)).toEqual(['patch', 'patch']);
  });

  test.concurrent('takes no field of a list that the template does not state', async () => {
    const site = await siteIn(cluster);
    const web = await cluster.admin.apply(deployment(site, { env: [{ name: 'OLD', value: '1' }] }));
    const stated = {
      template: { spec: { containers: [{ name: 'web', env: [{ name: 'NEW', value: '2' }] }] } },
    };
    await site.settle(site.policy([must(site.object('apps/v1', 'Deployment', 'web', { spec: stated }))]));
    expect(containersOf(await cluster.admin.get(web))[0].env.map(({ name }) => name)).toEqual(['NEW', 'OLD']);

    const [container] = containersOf(
      await cluster.admin.apply(deployment(site, { image: 'web:2' }), { force: false }),
    );
    expect(container).toMatchObject({ image: 'web:2', env: [{ name: 'NEW', value: '2' }] });
  });

  test.concurrent('adds to an atomic list without losing what is there', async () => {
    const site = await siteIn(cluster);
    const rule = (resource) => ({ apiGroups: [''], resources: [resource], verbs: ['get'] });
    const role = (...rules) => site.object('rbac.authorization.k8s.io/v1', 'Role', 'reader', { rules });
    await cluster.admin.apply(role(rule('pods')));
    await site.settle(site.policy([must(role(rule('services')))]));
    expect((await cluster.admin.get(role())).rules).toEqual([rule('services'), rule('pods')]);
  });

  test.concurrent("mustonlyhave removes others' fields, and keeps the mark", async () => {
    const site = await siteIn(cluster);
    const settings = site.configMap('settings', { key: 'value' }, { annotations: { a: '1' } });
    await site.settle(site.policy([must(settings, { complianceType: 'mustonlyhave' })]));
    await cluster.admin.merge(settings, {
      data: { extra: '1' },
      metadata: { annotations: { b: '2' }, labels: { c: '3' } },
    });
    const stored = await cluster.untilObject(settings, ({ data }) => expect(data).toEqual({ key: 'value' }));
    expect(Object.keys(stored.metadata.annotations).sort()).toEqual(['a', MARK]);
    expect(stored.metadata.labels).toEqual({ c: '3' });
  });

  test.concurrent('writes stringData as data, and redacts the diff', async () => {
    const site = await siteIn(cluster);
    const secret = (fields) => site.object('v1', 'Secret', 'login', fields);
    await cluster.admin.apply(secret({ data: { user: base64('alice'), password: base64('old-password') } }));
    const policy = await site.settle(
      site.policy([must(secret({ stringData: { password: 'new-password' } }))]),
    );
    expect((await cluster.admin.get(secret({}))).data).toEqual({
      user: base64('alice'),
      password: base64('new-password'),
    });
    expect(policy.status.relatedObjects[0].properties.diff).toMatch(/^# The difference is redacted/);
  });

  test.concurrent('mustnothave deletes', async () => {
    const site = await siteIn(cluster);
    await cluster.admin.apply(site.configMap('banned'));
    const policy = await site.settle(
      site.policy([must(site.configMap('banned', { any: 'thing' }), { complianceType: 'MustNotHave' })]),
    );
    expect(historyOf(policy)[0]).toMatch(/\[banned\] was deleted successfully/);
    expect(await site.configMaps()).toEqual([]);
  });

  test.concurrent(
    'an immutable field needs recreateOption, and a recreated object is still not ours',
    async () => {
      const site = await siteIn(cluster);
      const old = await cluster.admin.apply({ ...site.configMap('frozen', { key: 'old' }), immutable: true });
      await site.violation(
        site.policy([must(site.configMap('frozen'))]),
        /cannot be updated, likely due to immutable fields/,
      );
      const policy = await site.settle(
        site.policy([must(site.configMap('frozen'), { recreateOption: 'IfRequired' })]),
      );
      const current = await cluster.admin.get(old);
      expect(current.data).toEqual({ key: 'value' });
      expect(policy.status.relatedObjects[0].properties).toMatchObject({
        createdByPolicy: false,
        uid: current.metadata.uid,
      });
    },
  );

  test.concurrent('a recreate that has to wait for a finalizer does not make the object ours', async () => {
    const site = await siteIn(cluster);
    const old = await cluster.admin.apply(
      site.configMap('slow', { key: 'old' }, { finalizers: ['example.com/hold'] }),
    );
    const manifest = site.policy([must(site.configMap('slow'), { recreateOption: 'Always' })]);
    const policy = await site.violation(
      manifest,
      /timed out waiting for the object to delete during recreate/,
    );
    await cluster.admin.merge(old, { metadata: { finalizers: null } });
    expect((await site.settled(policy)).status.relatedObjects[0].properties.createdByPolicy).toBe(false);
  });

  test.concurrent('an object is not deleted for a successor that is invalid', async () => {
    const site = await siteIn(cluster);
    const old = await cluster.admin.apply(site.configMap('kept'));
    const invalid = must(site.configMap('kept', { 'no spaces': 'allowed' }), {
      recreateOption: 'IfRequired',
    });
    await site.violation(site.policy([invalid]), /failed to recreate with the error/);
    expect((await cluster.admin.get(old)).metadata.uid).toBe(old.metadata.uid);
  });

  test.concurrent('a stated status is compared and never written', async () => {
    const site = await siteIn(cluster);
    const web = { ...deployment(site), status: { replicas: 1 } };
    const policy = await site.violation(site.policy([must(web)]), /found but not as specified/);
    expect(historyOf(policy)[1]).toMatch(/the status of the object will be verified in the next evaluation$/);
    await cluster.admin.merge(web, { status: { replicas: 1 } }, { subresource: 'status' });
    await site.settled(policy);
  });

  test.concurrent('waits for a missing namespace', async () => {
    const site = await siteIn(cluster);
    const namespace = `${site.namespace}-later`;
    const policy = await site.violation(
      site.policy([must(site.configMap('early', {}, { namespace }))]),
      /is missing, and cannot be created/,
    );
    await cluster.admin.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
    await site.settled(policy);
  });

  test.concurrent('follows what a template looked up, and decrypts', async () => {
    const site = await siteIn(cluster);
    const [key, iv] = [Buffer.alloc(32, 1), Buffer.alloc(16, 2)];
    const cipher = createCipheriv('aes-256-cbc', key, iv);
    const encrypted = Buffer.concat([cipher.update('swordfish'), cipher.final()]).toString('base64');
    await cluster.admin.apply(
      site.object('v1', 'Secret', 'policy-encryption-key', { data: { key: key.toString('base64') } }),
    );
    const source = await cluster.admin.apply(site.configMap('source'));
    const copy = site.configMap('copy', {
      key: '{{ fromConfigMap .ObjectNamespace "source" "key" }}',
      word: `$ocm_encrypted:${encrypted}`,
    });
    const annotations = { 'policy.open-cluster-management.io/encryption-iv': iv.toString('base64') };
    await site.settle(site.policy([must(copy)], {}, { annotations }));
    await cluster.admin.merge(source, { data: { key: 'next' } });
    await cluster.untilObject(copy, ({ data }) => expect(data).toEqual({ key: 'next', word: 'swordfish' }));
  });
}

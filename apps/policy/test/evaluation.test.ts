import { execFile } from 'node:child_process';
import { createCipheriv } from 'node:crypto';
import { promisify } from 'node:util';
import { openDefinition, shippedPath, until, useCluster } from '@tessera/testing';
import { EAGER, FINALIZER, MARK, deployment, historyOf, messagesOf, must, siteIn } from './site';

const cluster = useCluster({ controllers: ['policy'], args: { policy: EAGER } });
const base64 = (text) => Buffer.from(text).toString('base64');
const containersOf = (object) => object.spec.template.spec.containers;
const inform = { remediationAction: 'inform' };

describe('informing', () => {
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
});

describe('enforcing', () => {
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
    expect(site.writes({ resource: 'configmaps' }).map(({ verb }) => verb)).toEqual(['patch', 'patch']);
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
});

describe('intervals', () => {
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
      expect(site.writes({ subresource: 'status' })).toHaveLength(1);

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
});

describe('bad input', () => {
  test.concurrent('the API server wants exactly one form of templates, and a known interval', async () => {
    const site = await siteIn(cluster);
    await expect(cluster.admin.apply(site.policy([], { 'object-templates-raw': '[]' }))).rejects.toThrow(
      /exactly one of/,
    );
    await expect(cluster.admin.apply(site.policy(undefined))).rejects.toThrow(/exactly one of/);
    await expect(
      cluster.admin.apply(site.policy([], { evaluationInterval: { compliant: 'soon' } })),
    ).rejects.toThrow(/evaluationInterval/);
  });

  test.concurrent('an unknown kind fails only its own template, until it is installed', async () => {
    const site = await siteIn(cluster);
    const manifest = site.policy([
      must(site.object('example.com/v1', 'Widget', 'one')),
      must(site.configMap('after')),
    ]);
    const policy = await site.violation(
      manifest,
      /^couldn't find mapping resource with kind Widget in API version example.com\/v1, please check if you have CRD deployed\n/,
    );
    expect(await site.configMaps()).toEqual(['after']);
    expect(
      await cluster.controller('policy').metric('policy_user_errors_total', { type: 'no-object-CRD' }),
    ).toBeGreaterThan(0);
    await cluster.admin.define([openDefinition('example.com/v1', 'Widget', 'widgets')]);
    await site.settled(policy);
  });

  test.concurrent('an unknown field is refused, not dropped', async () => {
    const site = await siteIn(cluster);
    await cluster.admin.apply(site.configMap('old'));
    const manifest = site.policy(
      ['old', 'new'].map((name) => must({ ...site.configMap(name), dta: { a: 'b' } })),
    );
    const [update, create] = messagesOf(await site.violation(manifest, /unknown field/));
    expect(update).toMatch(/^Error validating the object old, the error is `.*unknown field "dta"`$/);
    expect(create).toMatch(
      /^configmaps \[new\] in namespace .* is missing, and cannot be created, reason: `.*unknown field "dta"`$/,
    );
  });

  test.concurrent.each([
    ['endless', '{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}', /recursion limit/],
    ['explosive', '{{ $s := "x" }}{{ range until 64 }}{{ $s = cat $s $s }}{{ end }}', /string size limit/],
    ['unsupported', '{{ genCA "x" 1 }}', /genCA/],
  ])('an %s template is refused', async (_name, text, message) => {
    const site = await siteIn(cluster);
    const policy = await site.violation(site.policy([must(site.configMap('out', { key: text }))]), message);
    expect(policy.status.compliancyDetails[0].conditions[0].reason).toBe('Error processing template');
    expect(await site.configMaps()).toEqual([]);
  });

  test.concurrent('D9: no secret value reaches status, an Event or the log', async () => {
    const site = await siteIn(cluster);
    const [stored, stated] = ['stored hunter2', 'stated hunter2'];
    const secret = (name, fields) => site.object('v1', 'Secret', name, fields);
    await cluster.admin.apply(secret('login', { stringData: { password: stored } }));
    const read = 'fromSecret .ObjectNamespace "login" "password" | base64dec';
    const templates = [
      must(secret('login', {})),
      must(secret('broken', { stringData: { password: stated, other: '{{ nosuch }}' } })),
      must(site.configMap('failing', { key: `{{ ${read} | fail }}` })),
      must(site.configMap('refused', {}, { labels: { password: `{{ ${read} }}` } })),
    ];
    const customMessage = {
      noncompliant: '{{ range .Policy.status.relatedObjects }}{{ .object.data }}{{ end }}{{ .Policy.spec }}',
    };
    const policy = await site.violation(site.policy(templates, { customMessage }), /cannot be created/);
    expect(historyOf(policy).at(-1)).toContain('map[password:***]');

    const events = await site.untilEvents('PolicyUpdate', 2);
    const said = JSON.stringify([policy.status, events]) + cluster.controller('policy').output();
    for (const value of ['hunter2', base64(stored), base64(stated)]) expect(said).not.toContain(value);
  });
});

test.concurrent('the finalizer is there exactly while pruning is on', async () => {
  const site = await siteIn(cluster);
  const policy = await site.settle(site.policy([], { ...inform, pruneObjectBehavior: 'DeleteAll' }));
  expect(policy.metadata.finalizers).toEqual([FINALIZER]);
  expect((await site.untilEvents('PolicyInfo'))[0].message).toMatch(
    /^Compliant; notification - rule contains no object templates/,
  );
  expect((await site.settle(site.policy([], inform))).metadata.finalizers).toBeUndefined();
});

test.concurrent('dryrun asks the cluster with --from-cluster, and generates its mappings', async () => {
  const site = await siteIn(cluster);
  const dryrun = (...args) =>
    promisify(execFile)(process.execPath, [
      shippedPath('dist/cli.mjs'),
      'policy',
      'dryrun',
      ...args,
      '--kubeconfig',
      cluster.plane.kubeconfig,
    ]);
  const web = await cluster.admin.apply(deployment(site));
  const file = cluster.site.write(
    'from-cluster.yaml',
    JSON.stringify(site.policy([must(deployment(site, {}, { replicas: 3 }))])),
  );

  const failure = await dryrun('--from-cluster', '--no-colors', '-p', file).catch((error) => error);
  expect(failure.code).toBe(2);
  expect(failure.stdout).toContain('-  replicas: 1\n+  replicas: 3\n');
  expect((await cluster.admin.get(web)).spec.replicas).toBe(1);
  expect((await dryrun('generate')).stdout).toContain(
    '- group: apps\n  kind: Deployment\n  plural: deployments\n  scope: namespace\n',
  );
});

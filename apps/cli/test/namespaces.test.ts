import { execFile } from 'node:child_process';
import { shippedPath, useCluster } from '@tessera/testing';

const [TYPE, PARENT, TEMPLATE] = ['type', 'parent', 'template'].map((name) => `accurate.cybozu.com/${name}`);

const cluster = useCluster({
  controllers: ['namespaces'],
  crds: (shipped) => shipped.filter(({ spec }) => spec.group === 'accurate.cybozu.com'),
});

function run(args, kubeconfig = cluster.plane.kubeconfig) {
  const options = { env: { ...process.env, KUBECONFIG: kubeconfig } };
  return new Promise((resolve) => {
    execFile(process.execPath, [shippedPath('dist/cli.mjs'), ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

async function succeeds(line) {
  const { code, stdout, stderr } = await run(line.split(' '));
  expect([code, stderr]).toEqual([0, '']);
  return stdout;
}

async function fails(line) {
  const { code, stderr } = await run(line.split(' '));
  expect(code).toBe(1);
  return stderr;
}

const namespace = (name, labels?) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } });
const subNamespace = (parent, name, spec?) => ({
  apiVersion: 'accurate.cybozu.com/v2',
  kind: 'SubNamespace',
  metadata: { namespace: parent, name },
  spec,
});
const root = () => cluster.namespace('root', { [TYPE]: 'root' });
const metadataOf = async (name) => (await cluster.admin.get(namespace(name))).metadata;

async function sub(parent, spec?) {
  const name = `${parent}-sub`;
  await cluster.untilObject(
    await cluster.admin.create(subNamespace(parent, name, spec)),
    ({ status }) => !!status,
  );
  return name;
}

describe('looking', () => {
  beforeAll(async () => {
    await cluster.admin.applyAll([
      namespace('base', { [TYPE]: 'template' }),
      namespace('strict', { [TYPE]: 'template', [TEMPLATE]: 'base' }),
      namespace('shop', { [TYPE]: 'root', [TEMPLATE]: 'strict' }),
      namespace('blog', { [TYPE]: 'root' }),
      namespace('shop-us', { [PARENT]: 'shop' }),
      namespace('shop-eu', { [PARENT]: 'shop' }),
      namespace('cart', { [PARENT]: 'shop-eu' }),
      namespace('tax', { [PARENT]: 'shop-us' }),
    ]);
    const annotations = { 'accurate.cybozu.com/propagate': 'update' };
    const secret = (namespace, name, annotations?) => ({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { namespace, name, annotations },
    });
    await cluster.admin.applyAll([secret('strict', 'registry', annotations), secret('shop', 'private')]);
    await cluster.untilObject(secret('shop', 'registry'));
  });

  test.concurrent('list draws every root, sorted', async () => {
    expect(await succeeds('list -n ignored')).toBe(
      'blog\nshop\n├── shop-eu\n│   └── cart\n└── shop-us\n    └── tax\n',
    );
  });

  test.concurrent('sub ls draws one tree', async () => {
    expect(await succeeds('sub ls shop-eu')).toBe('shop-eu\n└── cart\n');
  });

  test.concurrent('list names a root that does not exist', async () => {
    expect(await fails('list nowhere')).toBe('Error: namespace nowhere does not exist\n');
  });

  test.concurrent('template list starts from templates that have none', async () => {
    expect(await succeeds('template list')).toBe('base\n└── strict\n    └── shop\n');
  });

  test.concurrent('describe shows the place of a namespace and what propagates', async () => {
    expect((await succeeds('ns describe shop')).split('\n')).toEqual([
      'Name: shop',
      'Type: root',
      '# of children: 2',
      'Template: strict',
      '',
      'Resources:',
      'Kind    Name      From    Mode',
      'Secret  registry  strict  update',
      '',
    ]);
  });

  test.concurrent('describe says where it looked for the config', async () => {
    expect(await fails('namespace describe base --accurate-namespace blog')).toContain(
      'blog/tessera-namespaces',
    );
  });

  test.concurrent('flags can stand in for a kubeconfig', async () => {
    const { server, token, caFile } = cluster.plane;
    const args = ['list', 'blog', '-s', server, '--token', token, '--certificate-authority', caFile];
    expect(await run(args, cluster.site.write('empty.kubeconfig', ''))).toEqual({
      code: 0,
      stdout: 'blog\n',
      stderr: '',
    });
  });

  test.concurrent('it acts as the user that it is told to be', async () => {
    expect(await fails('list --as ann --as-group a --as-group b --request-timeout 1m')).toContain(
      'User "ann" cannot list',
    );
  });
});

describe('changing', () => {
  test.concurrent('set-type sets and removes the label', async () => {
    const name = await cluster.namespace();
    await succeeds(`ns set-type ${name} root`);
    expect((await metadataOf(name)).labels[TYPE]).toBe('root');
    await succeeds(`ns set-type ${name} none`);
    expect((await metadataOf(name)).labels[TYPE]).toBeUndefined();
  });

  test.concurrent('set-type does not write what is already so', async () => {
    expect(await succeeds('ns set-type blog root')).toBe('the type of blog is already root\n');
  });

  test.concurrent('set-type refuses an unknown type', async () => {
    expect(await fails('ns set-type blog leaf')).toContain('root, template, none');
  });

  test.concurrent('template set and unset', async () => {
    const name = await cluster.namespace();
    await succeeds(`template set ${name} base`);
    expect((await metadataOf(name)).labels[TEMPLATE]).toBe('base');
    await succeeds(`template unset ${name}`);
    expect((await metadataOf(name)).labels[TEMPLATE]).toBeUndefined();
  });

  test.concurrent('sub create makes a SubNamespace with labels and annotations', async () => {
    const parent = await root();
    await succeeds(`sub create made ${parent} --labels a=b,c= --labels e=f --annotations note=x,y,url=a=b`);
    expect((await cluster.admin.get(subNamespace(parent, 'made'))).spec).toEqual({
      labels: { a: 'b', c: '', e: 'f' },
      annotations: { note: 'x,y', url: 'a=b' },
    });
  });

  test.concurrent('sub create refuses a name that is taken', async () => {
    expect(await fails(`sub create default ${await root()}`)).toContain('namespace default already exists');
  });

  test.concurrent('sub delete deletes the namespace', async () => {
    const name = await sub(await root());
    await succeeds(`sub delete ${name}`);
    await cluster.untilObject(namespace(name), ({ metadata }) => !!metadata.deletionTimestamp);
  });

  test.concurrent('sub delete refuses what is no sub-namespace', async () => {
    expect(await fails('sub delete blog')).toContain('not a sub-namespace');
  });

  test.concurrent('sub move keeps the namespace and the spec', async () => {
    const [from, to] = [await root(), await root()];
    const name = await sub(from, { labels: { a: 'b' } });
    const { uid } = await metadataOf(name);
    await succeeds(`sub move ${name} ${to}`);
    await cluster.untilGone(subNamespace(from, name));
    expect((await cluster.admin.get(subNamespace(to, name))).spec).toEqual({ labels: { a: 'b' } });
    const { deletionTimestamp, ...metadata } = await metadataOf(name);
    expect([metadata.uid, metadata.labels[PARENT], deletionTimestamp]).toEqual([uid, to, undefined]);
  });

  test.concurrent('sub move --leave-original leaves it in conflict', async () => {
    const from = await root();
    const name = await sub(from);
    await succeeds(`sub move ${name} ${await root()} --leave-original`);
    await cluster.untilCondition(subNamespace(from, name), 'Stalled', 'True', 'Conflict');
  });

  test.concurrent('sub move goes on without an old SubNamespace', async () => {
    const [name, to] = [await cluster.namespace('bare', { [PARENT]: await root() }), await root()];
    await succeeds(`sub move ${name} ${to}`);
    expect((await cluster.admin.get(subNamespace(to, name))).spec).toEqual({});
  });

  test.concurrent('sub move changes nothing if the new SubNamespace would be refused', async () => {
    const from = await root();
    const name = await sub(from);
    expect(await fails(`sub move ${name} default`)).toContain('neither a root nor a sub-namespace');
    expect((await metadataOf(name)).labels[PARENT]).toBe(from);
  });

  test.concurrent('sub graft swaps type and template for a parent', async () => {
    const [name, parent] = [
      await cluster.namespace('own', { [TYPE]: 'root', [TEMPLATE]: 'base' }),
      await root(),
    ];
    await succeeds(`sub graft ${name} ${parent}`);
    const { labels } = await metadataOf(name);
    expect([labels[PARENT], labels[TYPE], labels[TEMPLATE]]).toEqual([parent, undefined, undefined]);
    expect(await cluster.admin.get(subNamespace(parent, name))).toBeDefined();
  });

  test.concurrent('sub graft does not take a root from its children', async () => {
    const parent = await root();
    expect(await fails(`sub graft shop ${parent}`)).toContain('must stay a root');
    expect(await cluster.admin.get(subNamespace(parent, 'shop'))).toBeUndefined();
  });

  test.concurrent('sub cut makes a root, and its children follow', async () => {
    const parent = await root();
    const name = await sub(parent);
    const below = await sub(name);
    await succeeds(`sub cut ${name}`);
    await cluster.untilGone(subNamespace(parent, name));
    const { labels, deletionTimestamp } = await metadataOf(name);
    expect([labels[TYPE], labels[PARENT], deletionTimestamp]).toEqual(['root', undefined, undefined]);
    expect((await metadataOf(below)).labels[PARENT]).toBe(name);
  });
});

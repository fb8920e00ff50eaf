import { Client, loadConnection } from '@tessera/kube';
import { ConfigMaps, Namespaces } from '@tessera/objects';
import { createAccount, kubeconfigFor, loopbackCertificate, until, useCluster } from '@tessera/testing';
import { describeKubectlContract } from './kubectl-contract';
import { describeText } from './text';

const cluster = useCluster({ crds: () => [] });
const DEFAULT = { name: 'default' };

async function proxied(options = {}) {
  const proxy = await cluster.proxy();
  return { proxy, client: cluster.client({ via: proxy, ...options }) };
}

describe('requests', () => {
  test('share one connection', async () => {
    const { proxy, client } = await proxied();
    for (let i = 0; i < 5; i++) await client.get(Namespaces, DEFAULT);
    await client.get(Namespaces, { name: 'absent' });
    await client.get(Namespaces, DEFAULT);
    expect(proxy.connections).toBe(1);
  });

  test('an absent object or kind is undefined', async () => {
    const client = cluster.client();
    expect(await client.get(Namespaces, { name: 'absent' })).toBeUndefined();
    expect(await client.get({ ...Namespaces, group: 'absent.example' }, DEFAULT)).toBeUndefined();
  });

  test("a refusal carries the server's reason and causes", async () => {
    const body = { metadata: { name: 'Not A Name' } };
    await expect(
      cluster.client().request({ method: 'POST', path: '/api/v1/namespaces', body }),
    ).rejects.toMatchObject({
      code: 422,
      status: {
        reason: 'Invalid',
        details: { causes: expect.arrayContaining([expect.objectContaining({ field: 'metadata.name' })]) },
      },
    });
  });

  test('a reply that is not JSON is not quoted', async () => {
    await expect(cluster.client().request({ method: 'GET', path: '/livez' })).rejects.toMatchObject({
      name: 'TransportError',
      message: "the API server's reply is not JSON",
    });
  });

  test.concurrent.each([429, 503])('%d with Retry-After is sent again after that time', async (code) => {
    const { proxy, client } = await proxied();
    proxy.once({}, { do: 'answer', code, retryAfter: 1 });
    expect(await client.get(Namespaces, DEFAULT)).toMatchObject({ metadata: DEFAULT });
    const [first, second] = proxy.requests();
    expect(second.at - first.at).toBeGreaterThan(950);
  });

  test.concurrent.each([undefined, 'Fri, 31 Dec 1999 23:59:59 GMT'])(
    '429 with Retry-After %s is sent again',
    async (retryAfter) => {
      const { proxy, client } = await proxied();
      proxy.once({}, { do: 'answer', code: 429, retryAfter });
      expect(await client.get(Namespaces, DEFAULT)).toMatchObject({ metadata: DEFAULT });
    },
  );

  test('a server that always answers 429 is asked five times', async () => {
    const { proxy, client } = await proxied();
    proxy.on({}, { do: 'answer', code: 429, retryAfter: 0 });
    await expect(client.get(Namespaces, DEFAULT)).rejects.toMatchObject({ code: 429 });
    expect(proxy.requests()).toHaveLength(5);
  });

  test.each([
    [{ do: 'answer', code: 500 }, 'ApiError'],
    [{ do: 'reset' }, 'TransportError'],
    [{ do: 'dropReply' }, 'TransportError'],
  ])('a write that meets %j is not sent again', async (fault, name) => {
    const { proxy, client } = await proxied();
    proxy.once({}, fault);
    const body = { metadata: { generateName: 'once-' } };
    await expect(client.request({ method: 'POST', path: '/api/v1/namespaces', body })).rejects.toMatchObject({
      name,
    });
    expect(proxy.requests()).toHaveLength(1);
  });

  test('beforeSend can stop a second attempt', async () => {
    const { proxy, client } = await proxied();
    const rule = proxy.once({}, { do: 'answer', code: 429, retryAfter: 0 });
    const beforeSend = () => {
      if (rule.hits.length > 0) throw new Error('the lease ran out');
    };
    await expect(client.request({ method: 'GET', path: '/version', beforeSend })).rejects.toThrow(
      'lease ran out',
    );
    expect(proxy.requests()).toHaveLength(1);
  });

  test.concurrent('silence ends at the timeout, and is counted as no reply', async () => {
    const codes = [];
    const { proxy, client } = await proxied({
      timeoutMs: 300,
      onResponse: (_method, code) => codes.push(code),
    });
    proxy.on({}, { do: 'silence' });
    await expect(client.get(Namespaces, DEFAULT)).rejects.toThrow('no complete reply within 0.3 s');
    expect(codes).toEqual([undefined]);
  });

  test.concurrent('a watch that is never answered ends at the timeout of a request', async () => {
    const { proxy, client } = await proxied({ timeoutMs: 300 });
    proxy.on({}, { do: 'silence' });
    const events = client.watch({ kind: ConfigMaps }, { resourceVersion: '1', timeoutSeconds: 600 });
    await expect(events.next()).rejects.toThrow('no complete reply within 0.3 s');
  });

  test.each([{ do: 'silence' }, { do: 'answer', code: 429, retryAfter: 30 }])(
    'a signal ends the wait on %j',
    async (fault) => {
      const { proxy, client } = await proxied();
      const rule = proxy.once({}, fault);
      const cancel = new AbortController();
      const outcome = client.get(Namespaces, DEFAULT, cancel.signal).catch((error) => error);
      await until('the request arrives', () => rule.hits.length);
      cancel.abort();
      expect((await outcome).message).toMatch(/cancelled|aborted/);
    },
  );

  test('a list is fetched in pages, and its items get their type', async () => {
    const namespace = await cluster.namespace();
    const names = ['a', 'b', 'c', 'd', 'e'];
    await cluster.admin.applyAll(
      names.map((name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace } })),
    );
    const { proxy, client } = await proxied({ pageSize: 2 });
    const { items } = await client.list({ kind: ConfigMaps, namespace });
    expect(items).toMatchObject(
      names.map((name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } })),
    );
    expect(proxy.requests()).toHaveLength(3);
  });
});

describe('text', () => describeText(cluster));

describe('a list', () => {
  async function filled(sizes) {
    const namespace = await cluster.namespace();
    const names = sizes.map((_size, at) => `c${100 + at}`);
    for (const [at, name] of names.entries()) {
      const data = { text: 'x'.repeat(sizes[at]) };
      await cluster.admin.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace }, data });
    }
    return { names, source: { kind: ConfigMaps, namespace } };
  }
  const namesIn = ({ items }) => items.map(({ metadata }) => metadata.name);

  test('holds few huge objects at a time, also where they follow small ones', async () => {
    const { names, source } = await filled([...Array(14).fill(1), ...Array(20).fill(900_000), 1]);
    const { proxy, client } = await proxied();
    const bytesByPage = new Map();
    const trim = ({ data, ...rest }) => {
      const page = proxy.requests().length;
      bytesByPage.set(page, (bytesByPage.get(page) ?? 0) + data.text.length);
      return rest;
    };
    expect(namesIn(await client.list({ ...source, trim }))).toEqual(names);
    expect(Math.max(...bytesByPage.values())).toBeLessThan(8 * 2 ** 20);
    expect(proxy.requests().length).toBeLessThan(15);
  });

  test('starts over when its snapshot expires, but not for ever', async () => {
    const { names, source } = await filled([1, 1, 1]);
    const { proxy, client } = await proxied({ pageSize: 2 });
    const continues = ({ query }) => 'continue' in query;
    proxy.once(continues, { do: 'answer', code: 410 });
    expect(namesIn(await client.list(source))).toEqual(names);
    proxy.on(continues, { do: 'answer', code: 410 });
    await expect(client.list(source)).rejects.toMatchObject({ code: 410 });
  });

  test("of metadata, like a read of it, leaves out kubectl's copy of the object", async () => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': 'hunter2', kept: 'yes' };
    const metadata = { name: 'a', namespace: await cluster.namespace(), annotations };
    await cluster.admin.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { a: 'hunter2' } });
    const client = cluster.client();
    const { items } = await client.list({
      kind: ConfigMaps,
      namespace: metadata.namespace,
      metadataOnly: true,
    });
    expect(items).toEqual([await client.get(ConfigMaps, metadata, { metadataOnly: true })]);
    expect(items).toMatchObject([{ kind: 'ConfigMap', metadata: { annotations: { kept: 'yes' } } }]);
    expect(JSON.stringify(items)).not.toContain('hunter2');
  });
});

describe('kubeconfigs', () => {
  const saved = { ...process.env };
  afterEach(() => (process.env = { ...saved }));

  const good = (server = cluster.plane.server) =>
    kubeconfigFor(server, cluster.plane.tls.cert, cluster.plane.token);
  const withUser = (user) => ({ ...good(), users: [{ name: 'tessera-local', user }] });

  async function whoAmI(options) {
    const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
    const review = await new Client(await loadConnection(options)).request({
      method: 'POST',
      path,
      body: {},
    });
    return review.status.userInfo.username;
  }

  test('requests share one connection', async () => {
    const proxy = await cluster.proxy();
    const client = new Client(
      await loadConnection({ kubeconfig: cluster.site.write('proxied', good(proxy.url)) }),
    );
    for (let i = 0; i < 3; i++) await client.get(Namespaces, DEFAULT);
    expect(proxy.connections).toBe(1);
  });

  test('a tokenFile is read from beside the kubeconfig, newline and all', async () => {
    cluster.site.write('beside/token', `${await createAccount(cluster.admin, 'reader', [])}\n`);
    const kubeconfig = cluster.site.write('beside/config', withUser({ tokenFile: 'token' }));
    expect(await whoAmI({ kubeconfig })).toBe('system:serviceaccount:tessera-system:tessera-reader');
  });

  test('a credential plugin is asked for the token', async () => {
    const credential = JSON.stringify({ kind: 'ExecCredential', status: { token: cluster.plane.token } });
    const exec = { apiVersion: 'client.authentication.k8s.io/v1', command: 'echo', args: [credential] };
    expect(await whoAmI({ kubeconfig: cluster.site.write('plugin', withUser({ exec })) })).toBe('admin');
  });

  test('files in KUBECONFIG are merged, the first winning, and missing or empty ones passed over', async () => {
    const { users, contexts } = good();
    process.env.KUBECONFIG = [
      cluster.site.path('missing'),
      cluster.site.write('empty', ''),
      cluster.site.write('first', { users, contexts, 'current-context': 'tessera-local' }),
      cluster.site.write('second', { ...withUser({ token: 'wrong' }), 'current-context': 'other' }),
    ].join(':');
    expect(await whoAmI()).toBe('admin');
  });

  test('a file with a byte order mark and CRLF works', async () => {
    const text = await cluster.kubectl(['config', 'view', '--raw']);
    const kubeconfig = cluster.site.write('windows', `\ufeff${text.replaceAll('\n', '\r\n')}`);
    expect(await whoAmI({ kubeconfig })).toBe('admin');
  });

  test('a context can be chosen, and gives its namespace', async () => {
    const context = { cluster: 'tessera-local', user: 'tessera-local', namespace: 'shop' };
    const kubeconfig = cluster.site.write('contexts', { ...good(), contexts: [{ name: 'shop', context }] });
    expect((await loadConnection({ kubeconfig, context: 'shop' })).namespace).toBe('shop');
    await expect(loadConnection({ kubeconfig, context: 'bank' })).rejects.toThrow('for the context "bank"');
  });

  test('a server with another certificate is refused', async () => {
    const { server, token } = cluster.plane;
    const kubeconfig = cluster.site.write(
      'other-ca',
      kubeconfigFor(server, (await loopbackCertificate()).cert, token),
    );
    await expect(whoAmI({ kubeconfig })).rejects.toThrow(/cannot reach the API server .* certificate/);
  });

  test('a certificate authority that is replaced on disk is used, on a new connection', async () => {
    const { server, tls } = cluster.plane;
    const file = cluster.site.write('rotating/ca.crt', tls.cert);
    const clusters = [{ name: 'tessera-local', cluster: { server, 'certificate-authority': file } }];
    const kubeconfig = cluster.site.write('rotating/config', { ...good(), clusters });
    const client = new Client(await loadConnection({ kubeconfig }));
    const outcome = () => client.get(Namespaces, DEFAULT).then(({ kind }) => kind, String);
    expect(await outcome()).toBe('Namespace');
    cluster.site.write('rotating/ca.crt', (await loopbackCertificate()).cert);
    await until('the server is no longer trusted', async () => /certificate/.test(await outcome()));
    cluster.site.write('rotating/ca.crt', tls.cert);
    await until('it is trusted again', async () => (await outcome()) === 'Namespace');
  });

  test('a broken file is named, and not quoted', async () => {
    const kubeconfig = cluster.site.write('broken', 'users:\n- user: {token: hunter2\n- name: x');
    const { message } = await loadConnection({ kubeconfig }).catch((error) => error);
    expect(message).toContain(`cannot read the kubeconfig ${kubeconfig}`);
    expect(message).not.toContain('hunter2');
  });

  test('a KUBECONFIG whose only file is missing is named', async () => {
    process.env.KUBECONFIG = cluster.site.path('missing');
    await expect(loadConnection()).rejects.toThrow(`cannot read the kubeconfig ${process.env.KUBECONFIG}`);
  });
});

describeKubectlContract(cluster);

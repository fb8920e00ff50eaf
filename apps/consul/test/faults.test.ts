import { randomUUID } from 'node:crypto';
import { startConsul, until, useCluster } from '@tessera/testing';
import { FINALIZER, byHand, consulCrds, defaults, gate, stepsOn, syncedOf } from './fixtures';
import { Front, forwardTo } from './front';

const cluster = useCluster({ consul: true, crds: consulCrds });
const { applied, deleted, untilSynced } = stepsOn(cluster);
const consul = byHand(() => cluster.consul.url);
const entryOf = (name) => consul.get('service-defaults', name);
const markerOf = (name) => consul.marker('service-defaults', name);
const [front, secondFront] = [0, 1].map(() => new Front(forwardTo(() => cluster.consul.url)));
let controller;

beforeAll(async () => {
  await Promise.all([front.start(), secondFront.start()]);
  controller = await cluster.startController('consul', { env: { CONSUL_HTTP_ADDR: front.url } });
  await applied(defaults('first'));
});
afterAll(() => [front, secondFront].forEach((each) => each.stop()));

/** Lets so many writes for the entry through, and answers neither the last of them nor anything after it. */
function stallAfter(name, writes) {
  const stall = { reached: false, left: writes };
  stall.end = front.intercept(name, async ({ method }, pass) => {
    const reply = stall.left > 0 && (await pass());
    if (reply && (method === 'GET' || --stall.left > 0)) return reply;
    stall.reached = true;
    return new Promise(() => undefined);
  });
  return stall;
}

test('a crash after any write of a create or a delete converges, even if the spec changes meanwhile', async () => {
  const creates = [0, 1, 2, 3].flatMap((writes) => [
    { name: `create-${writes}`, writes, protocol: 'http' },
    { name: `edit-${writes}`, writes, protocol: 'grpc' },
  ]);
  const abandoned = [0, 1, 2, 3].map((writes) => ({ name: `abandon-${writes}`, writes }));
  const deletes = [0, 1, 2].map((writes) => ({ name: `delete-${writes}`, writes }));
  await Promise.all(deletes.map(({ name }) => applied(defaults(name))));

  const stalls = [...creates, ...abandoned, ...deletes].map(({ name, writes }) => stallAfter(name, writes));
  await Promise.all([
    ...[...creates, ...abandoned].map(({ name }) => cluster.admin.apply(defaults(name))),
    ...deletes.map(({ name }) => cluster.admin.delete(defaults(name))),
  ]);
  await until('each has got to its write', () => stalls.every(({ reached }) => reached));
  await controller.kill();
  for (const { end } of stalls) end();
  for (const { name, protocol } of creates) await cluster.admin.apply(defaults(name, protocol));
  for (const { name } of abandoned) await cluster.admin.delete(defaults(name));
  await controller.start();

  for (const { name, protocol } of creates) {
    await untilSynced(defaults(name));
    const { Protocol, CreateIndex: createIndex } = await entryOf(name);
    expect([name, Protocol, await markerOf(name)]).toEqual([
      name,
      protocol,
      { datacenter: 'dc1', createIndex },
    ]);
  }
  for (const { name } of [...abandoned, ...deletes]) {
    await cluster.untilGone(defaults(name));
    expect([name, await entryOf(name), await markerOf(name)]).toEqual([name, undefined, undefined]);
  }
});

describe('with a second replica', () => {
  const names = (prefix) => Array.from({ length: 12 }, (_, index) => `${prefix}-${index}`);
  let second;

  afterAll(() => second.stop());

  test('the first writes nothing for a key that it lost while it was reading', async () => {
    const { held, release } = gate();
    const waiting = new Set();
    second = await cluster.addController('consul', { env: { CONSUL_HTTP_ADDR: secondFront.url } });
    for (const name of names('moving')) {
      front.intercept(name, async ({ about }, pass) => {
        const reply = await pass();
        if (about === 'entry') await (waiting.add(name) && held);
        return reply;
      });
    }
    await Promise.all(names('moving').map((name) => cluster.admin.apply(defaults(name))));
    await until('the first has read that the entries are missing', () => waiting.size === 12);
    await second.start();
    await until('the second is at work', () =>
      names('moving').some((name) => secondFront.writes(name).length > 0),
    );
    release();

    await Promise.all(names('moving').map((name) => untilSynced(defaults(name))));
    const writers = names('moving').map((name) =>
      [front, secondFront].map((each) => each.writes(name).length),
    );
    expect(new Set(writers.map(String))).toEqual(new Set(['3,0', '0,3']));
  });

  test('of duplicates that arrive together, the oldest gets the entry and owns it', async () => {
    const namespaces = [await cluster.namespace('z'), await cluster.namespace('a')];
    const protocols = ['http', 'grpc'];
    const pair = (name) =>
      namespaces.map((namespace, index) => defaults(name, protocols[index], { namespace }));
    await Promise.all(
      names('pair').map(async (name) => {
        const [z, a] = await Promise.all(pair(name).map((object) => cluster.admin.apply(object)));
        const [older, younger] =
          z.metadata.creationTimestamp < a.metadata.creationTimestamp ? [z, a] : [a, z];
        await untilSynced(younger, 'False', 'DuplicateEntryError');
        await untilSynced(older);
        const { Protocol, CreateIndex } = await entryOf(name);
        expect([Protocol, (await markerOf(name)).createIndex]).toEqual([older.spec.protocol, CreateIndex]);
      }),
    );
  });
});

describe('a Consul with ACLs and mutual TLS', () => {
  const [master, token, wrong] = [randomUUID(), randomUUID(), randomUUID()];
  let secured, admin, tokenFile;

  beforeAll(async () => {
    await controller.stop();
    for (const { metadata } of await cluster.admin.list('consul.hashicorp.com/v1alpha1', 'ServiceDefaults')) {
      const object = defaults(metadata.name, 'http', { namespace: metadata.namespace });
      await cluster.admin.merge(object, { metadata: { finalizers: null } });
      await cluster.admin.delete(object);
    }
    const { site, plane } = cluster;
    const [cert, key] = [site.write('consul.crt', plane.tls.cert), site.write('consul.key', plane.tls.key)];
    const port = await site.port();
    const config = {
      primary_datacenter: 'dc1',
      acl: { enabled: true, default_policy: 'deny', tokens: { master, agent: master } },
      ports: { https: port },
      ca_file: cert,
      cert_file: cert,
      key_file: key,
      verify_incoming_https: true,
    };
    secured = await startConsul(site, [`-config-file=${site.write('consul.json', config)}`]);
    admin = byHand(() => secured.url, { 'x-consul-token': master });
    await grant();
    tokenFile = site.write('consul.token', `${wrong}\n`);
    const env = {
      CONSUL_HTTP_ADDR: `127.0.0.1:${port}`,
      CONSUL_HTTP_SSL: 'true',
      CONSUL_CACERT: cert,
      CONSUL_CLIENT_CERT: cert,
      CONSUL_CLIENT_KEY: key,
      CONSUL_TLS_SERVER_NAME: 'localhost',
      CONSUL_HTTP_TOKEN_FILE: tokenFile,
    };
    await controller.configure({ env, args: ['--log-level=debug'] }).start();
  });

  async function grant() {
    const Rules =
      'service_prefix "open-" { policy = "write" } key_prefix "tessera/config-entries/" { policy = "write" }';
    await until('ACLs are ready', () => admin.call('PUT', 'acl/policy', { Name: 'tessera', Rules }));
    await admin.call('PUT', 'acl/token', { SecretID: token, Policies: [{ Name: 'tessera' }] });
  }

  test('refuses an unknown token, and takes the next one in the file without a restart', async () => {
    const refused = await applied(defaults('open-1'), 'False', 'ConsulAgentError');
    expect(syncedOf(refused).message).toMatch(/403.*ACL not found/);
    cluster.site.write('consul.token', `\uFEFF${token}\r\n`);
    await untilSynced(refused);
    expect((await admin.get('service-defaults', 'open-1')).Protocol).toBe('http');
  });

  test('denies one entry, and its neighbours go on', async () => {
    const denied = await applied(defaults('closed'), 'False', 'ConsulAgentError');
    expect(syncedOf(denied).message).toMatch(/403.*Permission denied/);
    await deleted(await applied(defaults('open-2')));
  });

  test('when it is down, resources say so, keep their finalizers, and recover by themselves', async () => {
    const [resting, leaving] = await Promise.all(['open-3', 'open-4'].map((name) => applied(defaults(name))));
    await secured.kill();
    await cluster.admin.delete(leaving);
    for (const object of [resting, leaving]) {
      const { metadata, status } = await untilSynced(object, 'False', 'ConsulAgentError');
      expect([metadata.finalizers, status.lastSyncedTime]).toEqual([
        [FINALIZER],
        object.status.lastSyncedTime,
      ]);
    }

    await secured.start();
    await grant();
    await untilSynced(resting);
    await cluster.untilGone(leaving);
    expect((await admin.get('service-defaults', 'open-3')).Protocol).toBe('http');
  });

  test('the token appears nowhere', async () => {
    const everything = [
      controller.output(),
      await controller.metrics(),
      await cluster.kubectl(['get', 'servicedefaults,events', '--all-namespaces', '--output=json']),
    ].join();
    expect(everything).toContain('ACL not found');
    expect(everything).not.toMatch(new RegExp(`${token}|${wrong}`));
  });
});

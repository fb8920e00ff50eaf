import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  RolloutCompleted,
  announce,
  cloudEvent,
  ensureStream,
  readTimeline,
  subjectOf,
} from '@tessera/events';
import { Site, startNats, until } from '@tessera/testing';
import { connect } from 'nats';

const site = new Site(mkdtempSync(join(tmpdir(), 'tessera-timeline-')));
let nats;

async function store(name, ...images) {
  const connection = await connect({ servers: nats.url });
  await ensureStream(connection);
  const about = { kind: 'Frontend', metadata: { namespace: 'shop', name, uid: 'u', resourceVersion: '1' } };
  const textOf = (image) =>
    image ? JSON.stringify(cloudEvent('test', about, announce(RolloutCompleted, { image }))) : '{';
  await Promise.all(
    images.map((image) =>
      connection.jetstream().publish(subjectOf(RolloutCompleted, about.metadata), textOf(image)),
    ),
  );
  await connection.close();
}

async function read(options, images = []) {
  for await (const { data } of readTimeline({ url: nats.url }, options)) images.push(data.image);
  return images;
}

beforeAll(async () => {
  await site.open();
  nats = await startNats(site);
});

afterAll(async () => {
  await site.close();
  rmSync(site.dir, { recursive: true });
});

test('a missing stream is named', async () => {
  await expect(read({})).rejects.toThrow('has no stream TESSERA');
});

test("one name's events come in order, however many, without what is no event", async () => {
  const images = Array.from({ length: 1200 }, (_, index) => `cart:${index}`);
  await store('cart.eu', '', ...images);
  await store('cart', 'other');
  expect(await read({ name: 'cart.eu' })).toEqual(images);
});

test('older events are left out', async () => {
  await store('old', 'old:1');
  expect(await read({ name: 'old', since: new Date(Date.now() + 1000) })).toEqual([]);
});

test('a follower goes on after the server has lost its data', async () => {
  const [images, stop] = [[], new AbortController()];
  await store('shop', 'shop:1');
  const following = read({ name: 'shop', follow: true, signal: stop.signal }, images);
  await until('the first arrives', () => images.length === 1);
  await nats.restartEmpty();
  await store('shop', 'shop:2');
  await until('the second arrives', () => images.length === 2);
  stop.abort();
  expect(await following).toEqual(['shop:1', 'shop:2']);
});

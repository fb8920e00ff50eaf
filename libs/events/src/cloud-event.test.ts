import { parseCloudEvent, subjectOf } from './cloud-event';
import { CONTRACTS, ConfigPublished } from './contracts';
import { connectionOptions } from './nats';

test.each([
  [{ namespace: 'shop', name: 'cart' }, 'shop.cart'],
  [{ name: 'prod.eu' }, '_.prod%2Eeu'],
  [{ namespace: '_', name: '> *é' }, '%5F.%3E%20%2A%C3%A9'],
])('%j is two tokens of a subject', (object, tokens) => {
  expect(subjectOf(ConfigPublished, object)).toBe(`tessera.config.published.${tokens}`);
});

test.each(['', 'null', '{', '[]', '{"specversion":"1.0"}'])('%j is no event', (text) => {
  expect(parseCloudEvent(text)).toBeUndefined();
});

const target = { apiVersion: 'v1', kind: 'Service', namespace: 'shop', name: 'cart' };

// Streams outlive upgrades, so these stay readable for good. Add rows; never change one.
test.each([
  ['config.published', { hash: 'ab12' }],
  ['rollout.completed', { image: 'cart:2' }],
  ['condition.changed', { type: 'Ready', status: 'True', reason: 'Ready', message: '' }],
  ['object.pruned', { target, reason: 'NoLongerWanted' }],
  ['prune.skipped', { target, reason: 'StillWanted', message: 'by another policy' }],
])('a stored %s event of version 1 opens whole', (name, data) => {
  const stored = {
    specversion: '1.0',
    id: '1',
    source: '/tessera/workloads',
    type: `dev.tessera.${name}.v1`,
    subject: 'shop/cart',
    time: '2026-12-01T00:00:00.000Z',
    datacontenttype: 'application/json',
    kind: 'Frontend',
    uid: 'u',
    resourceversion: '7',
    data,
  };
  expect(parseCloudEvent(JSON.stringify(stored))).toEqual(stored);
  expect(CONTRACTS.find((contract) => contract.name === name).data.parse(data)).toEqual(data);
});

test('credentials in an address are used, and never quoted', () => {
  expect(connectionOptions({ url: 'nats://jobs:p%40ss@a:4222, nats://b:4222' })).toMatchObject({
    servers: ['a:4222', 'b:4222'],
    user: 'jobs',
    pass: 'p@ss',
  });
  expect(() => connectionOptions({ url: 'http://jobs:secret@a' })).toThrow(
    /^a NATS address must look like [^@]*$/,
  );
});

import { rendezvous } from './rendezvous';
import { BUCKETS, Split, bucketOf } from './split';

const KEYS = Array.from({ length: 4000 }, (_, index) => `team-${index % 40}/app-${index}`);
const MEMBERS = ['a', 'b', 'c', 'd'];
const leaseOf = (name, annotations) => ({ metadata: { name, annotations } });
const publishing = (name, split) => leaseOf(name, split.annotationsFor(name));

test('a shard keeps the bucket that stored objects are labelled with', () => {
  expect(['shop/orders', 'stage', ''].map(bucketOf)).toEqual(['190', '119', '11']);
});

test('each bucket has one holder, who holds its keys, and the shares are about even', () => {
  const split = new Split(MEMBERS, 'bucket');
  expect(MEMBERS.flatMap((member) => split.bucketsOf(member)).sort()).toEqual(BUCKETS.toSorted());
  for (const member of MEMBERS) {
    const keys = KEYS.filter((key) => split.holderOf(key) === member);
    expect(new Set(keys.map(bucketOf))).toEqual(new Set(split.bucketsOf(member)));
    expect(keys.length / KEYS.length).toBeCloseTo(0.25, 1);
  }
});

test.each(['bucket', 'key'])('a split by %s reads back from its Lease', (by) => {
  const split = new Split(MEMBERS, by);
  expect(Split.publishedIn(publishing('b', split)).id).toBe(split.id);
});

test('one replica that knows no buckets makes all split by key, as it does', () => {
  const newer = publishing('a', new Split(['a'], 'bucket'));
  expect(Split.among('b', [newer]).by).toBe('bucket');
  const split = Split.among('b', [newer, leaseOf('c', { 'tessera.dev/members': 'c' })]);
  expect(KEYS.filter((key) => split.holderOf(key) !== rendezvous(key, ['a', 'b', 'c']))).toEqual([]);
  expect(split.bucketsOf('b')).toEqual(BUCKETS);
});

test('to such a replica, a split by bucket claims every key', () => {
  const members = new Split(MEMBERS, 'bucket').annotationsFor('b')['tessera.dev/members'].split(',');
  expect(new Set(KEYS.map((key) => rendezvous(key, members)))).toEqual(new Set(['b']));
});

import fc from 'fast-check';
import { diffOf, withinDiffBudget } from './record';
import { hunksOf } from './unified';

const diff = (before, after, context = 1) => hunksOf([...before], [...after], context).join(',');

test.each([
  ['abc', 'abc', ''],
  ['abcde', 'abXde', '@@ -2,3 +2,3 @@, b,-c,+X, d'],
  ['abcde', 'Xbcd', '@@ -1,2 +1,2 @@,-a,+X, b,@@ -4,2 +4 @@, d,-e'],
  ['abcd', 'XbcY', '@@ -1,4 +1,4 @@,-a,+X, b, c,-d,+Y'],
  ['', 'a', '@@ -0,0 +1 @@,+a'],
])('%s to %s', (before, after, expected) => {
  expect(diff(before, after)).toBe(expected);
});

test('the longest run is paired first, even where a shorter edit exists', () => {
  expect(diff('XYa1b2c', 'a3b4cXY', 9)).toBe('@@ -1,7 +1,7 @@,+a,+3,+b,+4,+c, X, Y,-a,-1,-b,-2,-c');
});

test('a diff holds both texts', () => {
  const lines = fc.array(fc.constantFrom(...'abcd'), { maxLength: 30 });
  const side = (hunks, other) => hunks.slice(1).flatMap((line) => (line[0] === other ? [] : line.slice(1)));
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const hunks = hunksOf([...before, 'old'], after, 100);
      expect([side(hunks, '+'), side(hunks, '-')]).toEqual([[...before, 'old'], after]);
    }),
    { seed: 2 },
  );
});

test('a long diff is cut, unless all of it is asked for', () => {
  const object = { apiVersion: 'v1', kind: 'Thing', metadata: { name: 'a' } };
  const updated = { ...object, spec: Array.from({ length: 60 }, (_, index) => index) };
  const lines = diffOf(object, updated, false).split('\n');
  expect(lines.slice(0, 2)).toEqual(['# Truncated: showing 50/70 diff lines:', '--- a : existing']);
  expect(lines).toHaveLength(54);
  expect(diffOf(object, updated, true).split('\n')).toHaveLength(70);
});

test('diffs together stay small enough to be stored', () => {
  const entries = withinDiffBudget(Array(3).fill({ properties: { uid: 'kept', diff: 'x'.repeat(100_000) } }));
  expect(entries.map(({ properties }) => properties.diff.slice(0, 9))).toEqual([
    'xxxxxxxxx',
    'xxxxxxxxx',
    '# Omitted',
  ]);
  expect(entries[2].properties.uid).toBe('kept');
});

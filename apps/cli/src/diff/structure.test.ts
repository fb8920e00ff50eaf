import { differences } from './structure';

test.each([
  ['key order', { a: 1, b: 2 }, { b: 2, a: 1 }, []],
  ['a field', { a: { 'b.c': 1 } }, { a: { 'b.c': 2 } }, [{ path: 'a["b.c"]', before: 1, after: 2 }]],
  ['a prototype name', {}, { constructor: 1 }, [{ path: 'constructor', after: 1 }]],
  ['an item put first', [{ id: 'b' }], [{ id: 'a' }, { id: 'b' }], [{ path: '[a]', after: { id: 'a' } }]],
  ['an edited item', [{ id: 'a', n: 1 }], [{ id: 'a', n: 2 }], [{ path: '[a].n', before: 1, after: 2 }]],
  ['a changed word', ['x', 'y', 'z'], ['x', 'w', 'z'], [{ path: '[1]', before: 'y', after: 'w' }]],
  ['a removed word', ['x', 'y'], ['x'], [{ path: '[1]', before: 'y' }]],
  [
    'another item in its place',
    [{ id: 'a' }],
    [{ id: 'b' }],
    [
      { path: '[a]', before: { id: 'a' } },
      { path: '[b]', after: { id: 'b' } },
    ],
  ],
])('%s', (_name, before, after, expected) => {
  expect(differences(before, after)).toEqual(expected);
});

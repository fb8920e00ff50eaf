import { wasReplaced } from './succession';

const live = (uid, manager = 'kubectl') => ({ metadata: { uid, managedFields: [{ manager }] } });
const known = { tracking: 'Wanted', properties: { uid: '1' } };
const recreating = { ...known, recreating: true };

test.each([
  ['a first sight', undefined, live('1'), undefined],
  ['an object that was awaited', { tracking: 'Wanted' }, live('1'), undefined],
  ['the same object', known, live('1'), undefined],
  ['another object', known, live('2'), true],
  ["another policy's object", known, live('2', 'tessera-policy'), true],
  ['an object that has gone', known, undefined, true],
  ['what follows one that had gone', { tracking: 'Wanted', replaced: true }, live('2'), true],
  ['a successor, seen again', { ...known, replaced: true }, live('1'), true],
  ['what follows one that was merely seen', { ...known, tracking: 'Observed' }, live('2'), undefined],
  ['the gap in our recreate', recreating, undefined, undefined],
  ['the end of our recreate', recreating, live('2', 'tessera-policy'), undefined],
  ['a stranger in that gap', recreating, live('2'), true],
])('%s', (_name, before, object, expected) => {
  expect(wasReplaced(before, object)).toBe(expected);
});

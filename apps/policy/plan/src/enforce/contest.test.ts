import { Contests } from './contest';

const MINUTE = 60_000;
const replicas = { field: 'spec.replicas', manager: 'scaler' };

function revert(contests, now, fields = [replicas]) {
  contests.matches('web', 'v1', now);
  contests.differs('web', 'v1', fields, now);
}

function contested() {
  const contests = new Contests();
  for (let count = 0; count < 3; count++) revert(contests, 0);
  return contests;
}

test.each([
  ['two reverts', [0, 1], false],
  ['three within five minutes', [0, 1, 4.9], true],
  ['three over a longer time', [0, 1, 5.1], false],
])('D6: %s', (_name, minutes, expected) => {
  const contests = new Contests();
  for (const minute of minutes) revert(contests, minute * MINUTE);
  expect(contests.contestOf('web')).toEqual(expected ? replicas : undefined);
});

test('D6: reverts of different fields, and changes of the definition, are no contest', () => {
  const contests = new Contests();
  for (const field of ['a', 'b', 'c']) revert(contests, 0, [{ field, manager: 'editor' }]);
  for (const version of [1, 2, 3]) {
    contests.matches('web', `v${version}`, 0);
    contests.differs('web', `v${version + 1}`, [replicas], 0);
  }
  expect(contests.contestOf('web')).toBeUndefined();
});

test('D6: tries come after 30 s, then twice as long each time up to 10 minutes, for that object alone', () => {
  const contests = contested();
  const waits = [];
  for (let now = 0; waits.length < 7;) {
    const due = contests.nextDue();
    expect([due - 1, due].map((time) => contests.mayEnforce('web', time))).toEqual([false, true]);
    waits.push((due - now) / 1000);
    contests.tried('web', (now = due));
    revert(contests, now);
  }
  expect(waits).toEqual([30, 60, 120, 240, 480, 600, 600]);
  expect(contests.contestOf('web')).toEqual(replicas);
  expect(contests.mayEnforce('other', 0)).toBe(true);
});

test('D6: ten minutes without a revert end it', () => {
  const contests = contested();
  contests.matches('web', 'v1', MINUTE);
  expect(contests.nextDue()).toBe(11 * MINUTE);
  contests.matches('web', 'v1', 11 * MINUTE);
  expect([contests.contestOf('web'), contests.nextDue()]).toEqual([undefined, undefined]);
});

test('D6: a restart takes it up from the status', () => {
  const contests = new Contests();
  contests.resume('web', replicas, 0);
  expect([contests.contestOf('web'), contests.nextDue()]).toEqual([replicas, 30_000]);
});

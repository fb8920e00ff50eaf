import { Arrivals } from './arrivals';

const object = (uid, generation = 1, spec = {}) => ({ metadata: { name: uid, uid, generation }, spec });
const site = object('site');
const members = (count) => Array.from({ length: count }, (_, index) => object(`app-${index}`));

/** Returns a function that looks at an environment at a given time. It was published at 0, with no member. */
function published(environment = site) {
  let now = 0;
  const arrivals = new Arrivals(() => now);
  arrivals.waitMs(environment, []);
  return (at, frontends, current = environment) => ((now = at), arrivals.waitMs(current, frontends));
}

test.each([
  ['one every 200 ms shares publications', 200, 6],
  ['one every second is published at once', 1000, 50],
])('of 50 new Frontends, %s', (_, gapMs, publications) => {
  const look = published();
  const waits = members(50).map((_, index) => look((index + 1) * gapMs, members(index + 1)));
  expect(waits.filter((ms) => ms === 0)).toHaveLength(publications);
});

test('a wave is published once nobody has joined for a moment', () => {
  const look = published();
  expect([100, 400, 600].map((at) => look(at, members(5)))).toEqual([500, 200, 0]);
});

test('a wave that meets an environment at rest does not wait', () => {
  expect(published()(60_000, members(20))).toBe(0);
});

test.each([
  ['an edit', [object('app-0', 2), ...members(9).slice(1)], site],
  ['a deletion', members(9).slice(1), site],
  ['an edit of the environment', members(9), object('site', 2)],
  ['a repair', members(5), site],
])('%s does not wait for a wave', (_, frontends, environment) => {
  const look = published();
  expect(look(60_000, members(5))).toBe(0);
  expect(look(60_100, frontends, environment)).toBe(0);
});

test('nor does an environment with releases', () => {
  expect(published(object('site', 1, { releases: { gated: true } }))(100, members(9))).toBe(0);
});

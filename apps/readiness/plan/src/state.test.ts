import { stateAfter } from './state';

const now = new Date('2026-01-01T00:10:00Z');
const stored = (...rows) => ({
  status: {
    conditions: rows.map(([type, status, minute]) => ({
      type: `WellKnown${type}`,
      status,
      lastTransitionTime: `2026-01-01T00:0${minute}:00Z`,
    })),
  },
});
const failing = (count) =>
  Array.from({ length: count }, (_, index) => ({
    target: `h${count - index}:443`,
    fault: { cause: 'Timeout' },
  }));
const missing = { reason: 'PrereqsNotReady', message: 'gone' };

test.each([
  ['new trouble', failing(1), stored(['Available', 'True', 0], ['Progressing', 'False', 0]), 300_000],
  [
    'a partial failure that turns total',
    failing(1),
    stored(['Available', 'True', 0], ['Progressing', 'True', 7]),
    120_000,
  ],
  [
    'an early exit that goes on',
    missing,
    stored(['Available', 'False', 6], ['Progressing', 'False', 0]),
    60_000,
  ],
  [
    'an early exit after a failure',
    missing,
    stored(['Available', 'True', 0], ['Progressing', 'True', 8]),
    180_000,
  ],
  [
    'trouble of five minutes',
    failing(1),
    stored(['Available', 'False', 5], ['Progressing', 'True', 9]),
    undefined,
  ],
  ['what is degraded already', failing(1), stored(['Degraded', 'True', 9]), undefined],
])('the grace left to %s', (_, round, environment, leftMs) => {
  const { degradedInMs, conditions } = stateAfter(round, environment, 300_000, now);
  expect([degradedInMs, conditions.WellKnownDegraded.status]).toEqual([leftMs, leftMs ? 'False' : 'True']);
});

test('a message lists five targets, sorted, then counts', () => {
  expect(stateAfter(failing(7), {}, 0, now).conditions.WellKnownAvailable.message).toBe(
    'h1:443: Timeout; h2:443: Timeout; h3:443: Timeout; h4:443: Timeout; h5:443: Timeout; and 2 more',
  );
});

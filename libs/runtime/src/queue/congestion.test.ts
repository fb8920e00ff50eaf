import { jest } from '@jest/globals';
import { Congestion } from './congestion';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const taking = (ms) => async () => jest.advanceTimersByTime(ms);

async function after(renewalsMs) {
  const congestion = new Congestion();
  for (const ms of renewalsMs) await congestion.timeRenewal(taking(ms));
  return congestion;
}

test.each([
  ['prompt renewals', [10, 50, 20], 1],
  ['a cluster where every write is slow', [900, 910, 930], 1],
  ['a small delay', [10, 90], 1 / 2],
  ['a long one', [10, 5000], 1 / 8],
  ['the first prompt renewal after it', [10, 5000, 10], 1 / 4],
  ['a recovery', [10, 5000, 10, 10, 10], 1],
  ['a delay that has become the rule', [10, ...Array(103).fill(900)], 1],
  ['one that is too long for that', [10, ...Array(103).fill(2000)], 1 / 8],
])('%s: a share of workers', async (_, renewalsMs, share) => {
  expect((await after(renewalsMs)).share).toBe(share);
});

test('a renewal that fails late counts, and one that fails at once sets no standard', async () => {
  const congestion = await after([500]);
  const fail = (ms) => () => taking(ms)().then(() => Promise.reject(new Error('refused')));
  await expect(congestion.timeRenewal(fail(0))).rejects.toThrow('refused');
  await congestion.timeRenewal(taking(500));
  expect(congestion.share).toBe(1);
  await expect(congestion.timeRenewal(fail(4000))).rejects.toThrow('refused');
  expect(congestion.share).toBe(1 / 8);
});

test('slow work is blamed on the server until a later renewal is on time', async () => {
  const congestion = await after([10]);
  const begunAt = performance.now();
  jest.advanceTimersByTime(1000);
  expect([congestion.mayExplain(begunAt), congestion.wantsRenewal]).toEqual([true, true]);
  await congestion.timeRenewal(taking(10));
  expect([congestion.mayExplain(begunAt), congestion.wantsRenewal]).toEqual([false, false]);
});

test('a delay explains a hundred times as much', async () => {
  const congestion = await after([10, 110]);
  const ago = (ms) => congestion.mayExplain(performance.now() - ms);
  expect([ago(9900), ago(10_100)]).toEqual([true, false]);
});

test('one slow namespace among prompt ones does not keep the share from recovering', async () => {
  const congestion = await after([10, 5000]);
  for (let round = 0; round < 3; round++) {
    await congestion.timeWrite('services', 'prompt', taking(10));
    await congestion.timeWrite('services', 'slow', taking(2000));
    await congestion.timeRenewal(taking(10));
  }
  expect(congestion.share).toBe(1);
});

describe('slow writes of one resource', () => {
  const TEAMS = Array.from({ length: 8 }, (_, index) => `team-${index}`);

  test.each([
    ['in every namespace are a queue', TEAMS.map((team) => [team, 2000]), 1 / 2],
    ['in one namespace are not', TEAMS.map(() => ['team-0', 2000]), 1],
    [
      'with a prompt one between are not',
      [...TEAMS, 'last'].map((team, at) => [team, at === 4 ? 9 : 2000]),
      1,
    ],
  ])('%s', async (_, writes, share) => {
    const congestion = await after([10]);
    for (const [team, ms] of writes) await congestion.timeWrite('services', team, taking(ms));
    await congestion.timeRenewal(taking(10));
    expect(congestion.share).toBe(share);
  });
});

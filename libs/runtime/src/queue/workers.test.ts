import { jest } from '@jest/globals';
import { Workers } from './workers';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('once many reconciles are overdue, only namespaces that have none get a turn', async () => {
  const workers = new Workers(16, { share: 1, mayExplain: () => false }, () => undefined);
  const ends = [];
  const hang = (key) => workers.run(key, () => new Promise((resolve) => ends.push(resolve)));
  const runs = Array.from({ length: 127 }, (_, index) => hang(`team-${index % 10}/app-${index}`));
  jest.advanceTimersByTime(1000);
  expect([workers.busy, workers.admits('team-0')]).toEqual([0, true]);

  void hang('team-0/last');
  jest.advanceTimersByTime(1000);
  expect(['team-0', 'team-9', 'other'].map((tenant) => workers.admits(tenant))).toEqual([false, false, true]);

  ends[0]();
  await runs[0];
  expect(workers.admits('team-0')).toBe(true);
});

test('while the API server is behind, fewer work, and only two namespaces are taken to hang', () => {
  const congestion = { share: 1 / 4, mayExplain: () => true };
  const workers = new Workers(16, congestion, () => undefined);
  let started = 0;
  for (let second = 0; second < 10; second++) {
    while (workers.hasFree) void workers.run(`team-${started++}/app`, () => new Promise(() => undefined));
    jest.advanceTimersByTime(1000);
  }
  expect([started, workers.busy]).toEqual([6, 4]);
  congestion.mayExplain = () => false;
  jest.advanceTimersByTime(250);
  expect(workers.busy).toBe(0);
});

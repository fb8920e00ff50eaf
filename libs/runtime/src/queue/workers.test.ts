import { jest } from '@jest/globals';
import { Workers } from './workers';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('once many reconciles are overdue, only namespaces that have none get a turn', async () => {
  const workers = new Workers(() => undefined);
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

import { chartOf } from './chart';
import { reportOf } from './report';
import { measure } from './results';
import { share } from './rows';
import { median, percentile } from './statistics';
import { rowsOf } from './targets';

const fanOut = (...runs) =>
  measure({ name: 'fan-out', summary: '', runs: 1, run: async () => runs.shift() }, runs.length, {
    scale: 1,
    progress: () => undefined,
  });
const run = (seconds, floorSeconds) => ({
  copies: 1000,
  writes: 1000,
  'namespaces.peakMB': 100,
  seconds,
  'floor.seconds': floorSeconds,
  'applies.seconds': 1,
});

test('medians and percentiles sort by value', () => {
  expect([median([10, 9, 100]), median([1, 2, 10, 20])]).toEqual([10, 6]);
  const hundreds = Array.from({ length: 200 }, (_, index) => 200 - index);
  expect([percentile(hundreds, 50), percentile(hundreds, 99), percentile([7], 99)]).toEqual([100, 198, 7]);
});

test('a ratio is taken between the medians of the runs', async () => {
  const result = await fanOut(run(2.4, 2), run(90, 1), run(2, 3));
  expect(result.runs).toHaveLength(3);
  expect(rowsOf({ 'fan-out': result })[0]).toMatchObject({ met: true, ratio: { value: 1.2, limit: 1.45 } });
});

test('a missed target shows in the table and in the chart', async () => {
  const results = { 'fan-out': await fanOut(run(3, 2)) };
  expect(reportOf(results)).toMatch(/1\.50×: 3 s against 2 s +\| 1\.45× +\| \*\*no\*\*/);
  expect(chartOf(rowsOf(results))).toContain('>1.50×<');
});

test('results that lack a figure are refused', async () => {
  const results = { 'fan-out': await fanOut({ seconds: 1 }) };
  expect(() => rowsOf(results)).toThrow('the results of fan-out lack copies');
});

test('a run that fails leaves the runs before it saved', async () => {
  const outcomes = [async () => run(1, 1), () => Promise.reject(new Error('late'))];
  const saved = [];
  const measuring = measure(
    { name: 'fan-out', run: () => outcomes.shift()() },
    2,
    { progress() {} },
    (result) => saved.push(result),
  );
  await expect(measuring).rejects.toThrow('late');
  expect(saved).toMatchObject([{ median: { seconds: 1 } }]);
});

test.each([
  [100, 40, true],
  [100, 41, false],
  [-10, -9, false],
])('of a lone replica with %d MB, a share of %d MB meets 40%%: %s', (one, mean, met) => {
  const figures = { 'one.heapMB': one, 'four.heapMB': mean, 'four.largest.heapMB': 50 };
  expect(share('Heap', (name) => figures[name], 'heapMB', 'MB', 40).met).toBe(met);
});

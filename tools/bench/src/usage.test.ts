import { untilIdle } from './usage';

/** A process that uses `seconds` of CPU between any two readings. */
const burning = (label, seconds) => ({ label, seconds, total: 0 });
const used = (daemon) => (daemon.total += daemon.seconds);

test('many processes are idle though the profiler costs each a little', async () => {
  const profiled = Array.from({ length: 12 }, (_, index) => burning(`jobs-${index}`, 0.02));
  expect(await untilIdle(profiled, 0, { overhead: 0.15, used })).toBe(0);
});

test('a process that stays busy ends the wait, and is named', async () => {
  const daemons = [burning('jobs-0', 0), burning('workloads-0', 0.2)];
  await expect(untilIdle(daemons, 250, { used })).rejects.toThrow(
    'gave up waiting for workloads-0 to be idle',
  );
});

test('without the profiler, small loads add up', async () => {
  const daemons = [burning('jobs-0', 0.03), burning('jobs-1', 0.03)];
  await expect(untilIdle(daemons, 0, { used })).rejects.toThrow('jobs-0, jobs-1');
});

import { untilIdle } from './usage';

/** A process that uses `seconds` of CPU between any two readings. */
const burning = (label, seconds) => ({ label, seconds, total: 0 });
const used = (daemon) => (daemon.total += daemon.seconds);

test('many processes are idle though the profiler costs each a little', async () => {
  const profiled = Array.from({ length: 12 }, (_, index) => burning(`jobs-${index}`, 0.02));
  expect(await untilIdle(profiled, 0, used)).toBe(0);
});

test('a process that stays busy ends the wait, and is named', async () => {
  const daemons = [burning('jobs-0', 0), burning('workloads-0', 0.2)];
  await expect(untilIdle(daemons, 250, used)).rejects.toThrow('gave up waiting for workloads-0 to be idle');
});

// What a process uses, as Linux's /proc tells it. Asking costs the process nothing.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Daemon } from '@tessera/testing';
import { sum } from './statistics';

const TICKS_PER_SECOND = 100;

export function cpuSeconds({ pid }: { pid: number | undefined }): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

function megabytes({ pid }: Daemon, field: string): number {
  const kibibytes = new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return (Number(kibibytes) * 1024) / 1e6;
}

export const residentMB = (daemon: Daemon): number => megabytes(daemon, 'VmRSS');
export const peakMB = (daemon: Daemon): number => megabytes(daemon, 'VmHWM');

/** All that it has read, from sockets and files. */
export function receivedMB({ pid }: Daemon): number {
  return Number(/rchar: (\d+)/.exec(readFileSync(`/proc/${pid}/io`, 'utf8'))?.[1]) / 1e6;
}

/**
 * Waits until these processes together use less than a fifth of a core, beyond `overhead` cores each.
 * Returns for how long they were busy.
 */
export async function untilIdle(
  daemons: readonly Daemon[],
  patienceMs: number,
  { overhead = 0, used = cpuSeconds }: { overhead?: number; used?: (daemon: Daemon) => number } = {},
): Promise<number> {
  const windowSeconds = 0.25;
  for (let busySeconds = 0; ; busySeconds += windowSeconds) {
    const readings = daemons.map((daemon) => ({ daemon, allowed: used(daemon) + overhead * windowSeconds }));
    await sleep(windowSeconds * 1000);
    const busy = readings
      .map(({ daemon, allowed }) => ({ label: daemon.label, seconds: used(daemon) - allowed }))
      .filter(({ seconds }) => seconds > 0);
    if (sum(busy.map(({ seconds }) => seconds)) < windowSeconds / 5) return busySeconds;
    if (busySeconds * 1000 >= patienceMs)
      throw new Error(`gave up waiting for ${busy.map(({ label }) => label).join(', ')} to be idle`);
  }
}

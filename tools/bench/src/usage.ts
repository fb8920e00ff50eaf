// What a process uses, as Linux's /proc tells it. Asking costs the process nothing.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Daemon } from '@tessera/local';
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

/** Waits until these processes together use less than a fifth of a core. Returns for how long they were busy. */
export async function untilIdle(daemons: readonly Daemon[]): Promise<number> {
  const windowSeconds = 0.25;
  const used = (): number => sum(daemons.map(cpuSeconds));
  for (let busySeconds = 0; ; busySeconds += windowSeconds) {
    const before = used();
    await sleep(windowSeconds * 1000);
    if (used() - before < windowSeconds / 5) return busySeconds;
  }
}

// What a replica among four uses, beside a lone one that does the same work on the same objects.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Controller } from '@tessera/testing';
import { heapMB, withHeapProbe } from './heap';
import { range } from './load';
import { type Figures, scaled, shown, under } from './scenario';
import { mean } from './statistics';
import { PATIENCE_MS, type Testbed } from './testbed';
import { cpuSeconds, receivedMB, residentMB } from './usage';

/** V8 gives memory back once it has been idle for some seconds. */
const REST_MS = 15_000;

interface Load {
  populate(): Promise<unknown>;
  /** The same amount of work in each round, which counts from 1. */
  work(round: number): Promise<unknown>;
}

/** The heap comes last, as the collection would change the others. */
async function usageOf(replica: Controller): Promise<Figures> {
  return {
    cpuSeconds: cpuSeconds(replica),
    receivedMB: receivedMB(replica),
    residentMB: residentMB(replica),
    heapMB: await heapMB(replica),
  };
}

/** Stops every process, and starts new ones: the replicas of one controller all at once, as a Deployment does. */
async function startAfresh(bed: Testbed, names: readonly string[], count: number): Promise<Controller[]> {
  bed.options.progress(`starting ${count} of each controller`);
  await Promise.all(bed.controllers.map((controller) => controller.stop()));
  const started: Controller[] = [];
  for (const name of names) {
    const replicas: Controller[] = [];
    for (const index of range(count)) replicas[index] = withHeapProbe(await bed.add(name));
    for (const replica of replicas) replica.spawn();
    await Promise.all(replicas.map((replica) => replica.untilReady(PATIENCE_MS / 1000)));
    started.push(...replicas);
  }
  await bed.settle();
  await bed.untilAcquainted();
  return started;
}

/** By controller, the mean and the largest of its replicas, less what `idle` has. */
async function usageAtRest(bed: Testbed, replicas: Controller[], idle: Figures = {}): Promise<Figures> {
  await bed.settle();
  await sleep(scaled(bed.options, REST_MS));
  const samples = new Map<string, number[]>();
  for (const replica of replicas) {
    for (const [figure, value] of Object.entries(under(replica.name, await usageOf(replica))))
      samples.set(figure, [...(samples.get(figure) ?? []), value - (idle[figure] ?? 0)]);
  }
  const all = (summary: (values: number[]) => number): Figures =>
    Object.fromEntries([...samples].map(([figure, values]) => [figure, summary(values)]));
  return {
    ...all(mean),
    ...under(
      'largest',
      all((values) => Math.max(...values)),
    ),
  };
}

/** Takes a cluster with no controller, and leaves four replicas of each running. Every figure is above `idle`. */
export async function compareShares(bed: Testbed, names: readonly string[], load: Load): Promise<Figures> {
  const idle = await usageAtRest(bed, await startAfresh(bed, names, 1));
  const figures = shown(bed.options, under('idle', idle));
  await load.populate();
  for (const [index, [side, count]] of Object.entries({ one: 1, four: 4 }).entries()) {
    const replicas = await startAfresh(bed, names, count);
    await load.work(index + 1);
    Object.assign(figures, shown(bed.options, under(side, await usageAtRest(bed, replicas, idle))));
  }
  return figures;
}

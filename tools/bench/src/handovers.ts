// Replicas leave and join: at rest, where nothing may be written, and under edits, which may not wait long.
import { setTimeout as sleep } from 'node:timers/promises';
import { Deployments, Ingresses, Jobs, type Kind, type KubeObject } from '@tessera/objects';
import { paced } from './load';
import { type App, imageOf } from './manifests';
import { HELD_BACK_MS, type Platform } from './platform';
import { type Figures, scaled, shown, under } from './scenario';
import { median } from './statistics';
import { PATIENCE_MS, type Testbed } from './testbed';

const EDITS_PER_SECOND = 5;
/** With this many waiting, the oldest has missed its target, and more edits would only swamp a slow machine. */
const MOST_WAITING = 5 * EDITS_PER_SECOND;
/** For how long edits go on after a replica has left, and after the next is ready. */
const AFTERMATH_MS = 10_000;
/** An edit that has had no effect by then counts with the time that it has waited. */
const LOST_MS = 60_000;

interface Effect {
  kind: Kind<KubeObject & { spec?: unknown }>;
  /** The edited Frontend, and the value that then turns up in the spec of an object of that kind. */
  edit: (app: App, serial: number) => [App, string];
}

function newImage(app: App, serial: number): [App, string] {
  const edited = { ...app, version: serial };
  return [edited, imageOf(edited)];
}

function newPath(app: App, serial: number): [App, string] {
  const path = `/moved/${serial}`;
  return [{ ...app, path }, path];
}

const EFFECTS: Record<string, Effect> = {
  workloads: { kind: Deployments, edit: newImage },
  'ingress-config': { kind: Ingresses, edit: newPath },
  jobs: { kind: Jobs, edit: newImage },
};

/** The oldest replica gets SIGTERM, and then one of a new name starts. */
async function replaceReplica(bed: Testbed, name: string, pause: () => Promise<unknown>): Promise<void> {
  await bed.replicasOf(name)[0]?.stop();
  await pause();
  const newcomer = await bed.add(name);
  newcomer.spawn();
  await newcomer.untilReady(PATIENCE_MS / 1000);
  await pause();
}

async function writesAtRest(bed: Testbed): Promise<number> {
  const since = await bed.settle(HELD_BACK_MS);
  for (const name of Object.keys(EFFECTS)) {
    bed.options.progress(`a replica of ${name} leaves and one joins, at rest`);
    await replaceReplica(bed, name, async () => {
      await bed.untilAcquainted(bed.replicasOf(name));
      await bed.settle(2000);
    });
  }
  await bed.settle(HELD_BACK_MS);
  const { writes, refusedWrites } = bed.count(since);
  return writes + refusedWrites;
}

async function waitsUnderEdits(
  platform: Platform,
  name: string,
  { kind, edit }: Effect,
  members: readonly App[],
): Promise<Figures> {
  const { bed } = platform;
  bed.options.progress(`a replica of ${name} leaves and one joins, under edits`);
  const objects = await bed.watch({ kind });
  /** By Frontend. One that waits is not edited again, or its first edit might never show. */
  const waiting = new Map<string, { value: string; sent: number }>();
  const waits: number[] = [];
  const end = (frontend: string, sent: number): void => {
    waits.push(performance.now() - sent);
    waiting.delete(frontend);
  };
  objects.onChange((_before, after) => {
    const spec = JSON.stringify(after?.spec ?? {});
    for (const [frontend, { value, sent }] of waiting)
      if (spec.includes(JSON.stringify(value))) end(frontend, sent);
  });
  await bed.settle();

  let replacing = true;
  function* edits(): Generator<[App, string]> {
    for (let serial = 1; replacing; serial++) yield edit(members[serial % members.length] as App, serial);
  }
  const aftermath = (): Promise<void> => sleep(scaled(bed.options, AFTERMATH_MS, 1000));
  await Promise.all([
    paced(edits(), EDITS_PER_SECOND, async ([app, value]) => {
      if (waiting.size >= MOST_WAITING || waiting.has(app.name)) return;
      waiting.set(app.name, { value, sent: performance.now() });
      await platform.apply(app);
    }),
    sleep(1000)
      .then(() => replaceReplica(bed, name, aftermath))
      .finally(() => (replacing = false)),
  ]);
  await objects.until(() => waiting.size === 0, LOST_MS);
  objects.stop();
  const lost = waiting.size;
  for (const [frontend, { sent }] of waiting) end(frontend, sent);
  return { edits: waits.length, lost, medianMs: median(waits), slowestMs: Math.max(...waits) };
}

/** `members` are Frontends that have not been edited, in an order that goes round the environments. */
export async function measureHandovers(platform: Platform, members: readonly App[]): Promise<Figures> {
  const { bed } = platform;
  const figures = shown(bed.options, { writes: await writesAtRest(bed) });
  const effects = Object.entries(EFFECTS);
  const each = Math.floor(members.length / effects.length);
  for (const [index, [name, effect]] of effects.entries()) {
    const waits = await waitsUnderEdits(
      platform,
      name,
      effect,
      members.slice(index * each, (index + 1) * each),
    );
    Object.assign(figures, shown(bed.options, under(name, waits)));
  }
  return figures;
}

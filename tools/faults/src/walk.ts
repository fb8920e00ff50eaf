// Random walks: seeded edits, in bursts that give the controllers no time to finish with one before the next.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Case } from './case';
import { Random } from './random';
import type { Rig } from './rig';

export interface Walk {
  name: string;
  apps: string[];
  begin(subject: Case): Promise<unknown>;
  moves: Record<string, (subject: Case, random: Random) => Promise<unknown>>;
  /** What the present input calls for, by name. Each value stays the same for as long as the object may not be replaced. */
  calledFor(subject: Case): Map<string, string>;
  /** How the cluster differs from what the present input calls for. */
  differences(subject: Case): string[] | Promise<string[]>;
}

export interface Stride {
  bursts: number;
  movesPerBurst: number;
}

const SILENCE_MS = 1000;

async function untilAsCalledFor(walk: Walk, subject: Case, after: string): Promise<void> {
  const check = async (): Promise<void> => {
    const found = await walk.differences(subject);
    if (found.length > 0) throw new Error(`\n${found.slice(0, 6).join('\n')}`);
  };
  await subject.until(`it is as called for after ${after}`, check, SILENCE_MS);
}

export async function takeWalk(rig: Rig, walk: Walk, variant: string, stride: Stride): Promise<void> {
  const subject = rig.newCase(`${walk.name} walk ${variant}`);
  const random = new Random(subject.label);
  await walk.begin(subject);
  await untilAsCalledFor(walk, subject, 'its beginning');
  for (let burst = 1; burst <= stride.bursts; burst++) {
    const goneBefore = subject.trace.gone.length;
    const lasting = walk.calledFor(subject);
    const made: string[] = [];
    while (made.length < stride.movesPerBurst) {
      const [name, move] = random.pick(Object.entries(walk.moves));
      made.push(name);
      // A stream of its own, so that what a move finds in the cluster has no bearing on the moves after it.
      await move(subject, new Random(`${subject.label} ${burst} ${made.length}`));
      const wanted = walk.calledFor(subject);
      for (const [object, identity] of lasting) if (wanted.get(object) !== identity) lasting.delete(object);
      await sleep(random.pick([0, 0, 30, 300]));
    }
    await untilAsCalledFor(walk, subject, `burst ${burst} (${made.join(', ')})`);
    subject.settle();
    const gone = subject.trace.gone.slice(goneBefore);
    subject.release(
      [/./],
      gone.filter((object) => !lasting.has(subject.nameOf(object))),
    );
  }
}

/** Kills the controllers in a seeded order, and starts each again after a pause, until `work` is done. */
export async function whileKilling<T>(rig: Rig, apps: readonly string[], work: Promise<T>): Promise<T> {
  const random = new Random('kills');
  let over = false;
  const outcome = work.finally(() => (over = true));
  // Awaited below, once no controller is left down.
  outcome.catch(() => undefined);
  for (const order: string[] = []; !over;) {
    if (order.length === 0) order.push(...random.shuffled(apps));
    const controller = rig.cluster.controller(order.pop() ?? '');
    await controller.kill();
    await sleep(500 * random.fraction());
    await controller.start();
    await sleep(1000 * random.fraction());
  }
  return outcome;
}

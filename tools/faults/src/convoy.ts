import type { Case } from './case';
import type { Rig } from './rig';
import { type CleanRun, type Stage, perform, untilAs } from './scenario';
import { together } from './together';

export interface Fault {
  name: string;
  /** The controllers see nothing of the first of two steps. */
  skips?: boolean;
  /** Calls `act`, which does the users' edits, and has mended everything by the time it resolves. */
  strike(rig: Rig, apps: readonly string[], act: () => Promise<unknown>): Promise<unknown>;
}

interface Member {
  subject: Case;
  done: number;
}

interface Move {
  act(): Promise<unknown>;
  finish(): Promise<unknown>;
}

/** Cases of one scenario, each one step behind the other. So one fault meets every step at once. */
export class Convoy {
  #members: Member[] = [];

  constructor(
    readonly rig: Rig,
    readonly run: CleanRun,
  ) {}

  /** Each member's next step. Afterwards there is again one member before each step. */
  async moves(skips: boolean): Promise<Move[]> {
    const { scenario, stages } = this.run;
    const members = await together(stages.map((_, done) => this.#memberAt(done)));
    this.#members = members;
    return members.map((member) => {
      const { subject, done } = member;
      const taken = stages.slice(done, done + (skips && !stages[done + 1]?.needsPrevious ? 2 : 1));
      return {
        async act() {
          // Caches catch up one by one, so a controller may see one of two steps without the other for a moment.
          if (taken.length > 1) subject.tolerate(taken.flatMap(({ removes = [] }) => removes));
          for (const stage of taken) await perform(subject, stage);
        },
        async finish() {
          member.done = Infinity;
          await untilAs(taken.at(-1) as Stage, scenario, subject);
          member.done = done + taken.length;
        },
      };
    });
  }

  async #memberAt(done: number): Promise<Member> {
    const { scenario, stages } = this.run;
    const found = this.#members.find((member) => member.done === done);
    if (found) return found;
    const subject = this.rig.newCase(scenario.name);
    for (const stage of stages.slice(0, done)) {
      await perform(subject, stage);
      await untilAs(stage, scenario, subject);
    }
    return { subject, done };
  }
}

/** Moves the convoys on under a fault. Every case must end as the clean run did. */
export async function endure(rig: Rig, convoys: readonly Convoy[], fault: Fault): Promise<void> {
  const moves = (await together(convoys.map((convoy) => convoy.moves(fault.skips ?? false)))).flat();
  const apps = [...new Set(convoys.flatMap(({ run }) => run.scenario.apps))];
  let acts: Promise<unknown> | undefined;
  try {
    await fault.strike(rig, apps, () => (acts = together(moves.map((move) => move.act()))));
    await acts;
    await together(moves.map((move) => move.finish()));
  } catch (error) {
    throw new Error(`${fault.name}: ${(error as Error).message}`, { cause: error });
  }
}

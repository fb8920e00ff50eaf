import { type FrontendEnvironment, releaseSettings } from '@tessera/frontend-api';
import type { KubeObject } from '@tessera/objects';

/** So many new Frontends within this time are a wave. */
const WAVE = { size: 4, withinMs: 2000 };
/** A wave has ended once nobody has joined it for this long. */
const QUIET_MS = 500;
/** Between the publications of a wave. Well within the time for which a new Frontend's status is held back. */
const SPACING_MS = 2500;

interface Published {
  at: number;
  /** By UID, the generation of the environment and of each of its Frontends. */
  generations: Map<string | undefined, number | undefined>;
  /** How many Frontends have joined since. */
  waiting: number;
  /** When the last few joined. */
  joinedAt: number[];
}

/**
 * Lets a wave of new Frontends share publications, each of which rewrites every document and rolls the shell's pods.
 * An edit, a deletion, a release and a Frontend that comes alone never wait.
 */
export class Arrivals {
  readonly #byEnvironment = new Map<string, Published>();

  constructor(private readonly now: () => number = () => performance.now()) {}

  /** How much longer the environment's next publication should wait. With 0, it is taken to be made now. */
  waitMs(environment: FrontendEnvironment, frontends: readonly KubeObject[]): number {
    const now = this.now();
    const generations = new Map(
      [environment, ...frontends].map(({ metadata }) => [metadata.uid, metadata.generation]),
    );
    const last = this.#byEnvironment.get(environment.metadata.name);
    if (last && !releaseSettings(environment)) {
      const waitMs = waitOf(last, generations, now);
      if (waitMs > 0) return waitMs;
    }
    const published = { at: now, generations, waiting: 0, joinedAt: last?.joinedAt ?? [] };
    this.#byEnvironment.set(environment.metadata.name, published);
    return 0;
  }

  forget(environmentName: string): void {
    this.#byEnvironment.delete(environmentName);
  }
}

/** Also notes who has joined since the last look. */
function waitOf(last: Published, generations: Published['generations'], now: number): number {
  for (const [uid, generation] of last.generations) if (generations.get(uid) !== generation) return 0;
  const waiting = generations.size - last.generations.size;
  const joined = Array.from({ length: waiting - last.waiting }, () => now);
  Object.assign(last, { waiting, joinedAt: [...last.joinedAt, ...joined].slice(-WAVE.size) });
  const [first = -Infinity, latest = now] = [last.joinedAt.at(-WAVE.size), last.joinedAt.at(-1)];
  if (waiting === 0 || latest - first > WAVE.withinMs) return 0;
  return Math.min(last.at + SPACING_MS, latest + QUIET_MS) - now;
}

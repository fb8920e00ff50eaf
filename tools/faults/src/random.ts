import { sha256 } from '@tessera/objects';

const SEED = process.env.TESSERA_FAULTS_SEED ?? '1';

/** Choices that depend only on the seed and the name. */
export class Random {
  #drawn = 0;

  constructor(private readonly name: string) {}

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    return parseInt(sha256(`${SEED} ${this.name} ${this.#drawn++}`).slice(0, 12), 16) / 2 ** 48;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[Math.floor(this.fraction() * choices.length)] as T;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const keyed = items.map((item) => ({ item, key: this.fraction() }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }
}

/** What one rendering may use. Lengths of text count UTF-16 code units. */
export interface Limits {
  /** Length of the template. */
  sourceSize: number;
  /** Delimiters, words, literals and runs of text in the template, which bound the size of its tree. */
  tokens: number;
  /** Levels of blocks and parentheses in the template, and of lists and maps in a value. */
  nesting: number;
  /** Levels of `template` calls, counting the blocks that they are made from. */
  recursion: number;
  /** Actions, operands and loop turns; a function costs more for more input. */
  steps: number;
  /** Length of the result. */
  outputSize: number;
  /** Length of any string on the way. */
  stringSize: number;
  /** Items of any list or map that a function builds. */
  listSize: number;
  /** Estimated bytes of all values built, kept or not. */
  memory: number;
  /** Calls of functions that return a promise. */
  asyncCalls: number;
}

const MiB = 1024 * 1024;

const DEFAULT_LIMITS: Readonly<Limits> = {
  sourceSize: MiB,
  tokens: 200_000,
  nesting: 100,
  recursion: 300,
  steps: 1_000_000,
  outputSize: 4 * MiB,
  stringSize: 4 * MiB,
  listSize: 100_000,
  memory: 64 * MiB,
  asyncCalls: 10_000,
};

const WORDS: Record<keyof Limits, [name: string, unit: string]> = {
  sourceSize: ['source size', 'characters'],
  tokens: ['token', 'tokens'],
  nesting: ['nesting', 'levels'],
  recursion: ['recursion', 'levels'],
  steps: ['step', 'steps'],
  outputSize: ['output size', 'characters'],
  stringSize: ['string size', 'characters'],
  listSize: ['list size', 'items'],
  memory: ['memory', 'bytes'],
  asyncCalls: ['lookup', 'calls'],
};

export class LimitExceeded extends Error {
  readonly limit: keyof Limits;

  constructor(limit: keyof Limits, limits: Limits) {
    const [name, unit] = WORDS[limit];
    super(`exceeded the ${name} limit of ${limits[limit]} ${unit}`);
    this.limit = limit;
  }
}

const CHARACTERS_PER_STEP = 64;
const ITEMS_PER_STEP = 4;

/** The account of one rendering. Every method throws once a limit is passed. */
export class Budget {
  readonly limits: Limits;
  steps = 0;
  private bytes = 0;

  constructor(limits: Partial<Limits> = {}) {
    this.limits = { ...DEFAULT_LIMITS, ...limits };
  }

  /** Ask before building something whose size the template chooses. */
  check(limit: keyof Limits, amount: number): void {
    if (amount > this.limits[limit]) throw new LimitExceeded(limit, this.limits);
  }

  step(count = 1): void {
    this.steps += count;
    this.check('steps', this.steps);
  }

  /** Pays for one quick pass over a text. */
  scan(characters: number): void {
    this.step(characters / CHARACTERS_PER_STEP);
  }

  /** Pays for handling items, or characters, one at a time. */
  visit(items: number): void {
    this.step(items / ITEMS_PER_STEP);
  }

  allocate(bytes: number): void {
    this.bytes += bytes;
    this.check('memory', this.bytes);
  }
}

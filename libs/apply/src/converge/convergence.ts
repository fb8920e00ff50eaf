import type { Change, Kind, KubeObject, Labels, ObjectName, Stored } from '@tessera/objects';
import { type Conflict, Contests, type Turn } from '../contest';
import type { Writer } from '../writer';

/** What is in the cluster, as far as one owner is concerned. */
export interface Inventory {
  /** Everything of the owner's that the caches hold. */
  owned(): { kind: Kind; object: Stored }[];
  serves(kind: Kind): boolean;
  /**
   * Labels that go out with every write of this kind, beside the plan. Their absence calls for no write, but another
   * value hides the object from the caches, and is put right.
   */
  filing?(kind: Kind): Labels | undefined;
  /** The caches select by label, so a miss may be a stranger's object, or ours with a label stripped. */
  cached(kind: Kind, name: ObjectName): Stored | undefined;
  /** Finds the object whoever's it is, and wakes the owner when it changes. */
  lookUp(kind: Kind, name: ObjectName): Promise<Stored | undefined>;
  /** Whether a miss is likely to be a taken name, so that looking first saves a refused write. */
  expectsTaken(kind: Kind, name: ObjectName): boolean;
  /** `leaving`: it belongs to a deleted owner of the same name, and the garbage collector will take it. */
  ownership(kind: Kind, object: Stored): 'ours' | 'leaving' | 'foreign';
  /** Asked once, and only if something is to be deleted. */
  mayPrune(): Promise<boolean>;
  /** Without it, an object that has lost its ownerReference is left alone. */
  claimant?: {
    owner: KubeObject;
    /** The labels that the caches select this kind by. */
    labels(kind: Kind): string[];
    /** A live check. An owner that is deleted with `--cascade=orphan` must not take its objects back. */
    isAlive(): Promise<boolean>;
  };
}

export interface Convergence {
  writer: Writer;
  inventory: Inventory;
  /** The field manager of the program that made these objects before. */
  predecessorManager?: string;
  /** @deprecated Use `predecessorManager`. */
  formerManager?: string;
  /** The writes that the server has found invalid. Those of `before` are not sent again; `now` is filled in. */
  invalid?: { before?: ReadonlyMap<string, Change>; now: Map<string, Change> };
  /** Kept between the runs of one owner. Without it, every repair is the first. */
  memory?: ConvergeMemory;
  /** A repair was due. If it has to wait, the caller must run the plan again by then. */
  onRepair?(kind: Kind, conflict: Conflict, turn: Turn): void;
}

/** What is remembered of one planned object. */
export interface Remembered {
  /** Its record, should somebody replace the annotations. */
  record?: string;
  /** Its generation before a write that only added the record. */
  recordedAfter?: number;
  /** What admission left of our last write, if that was less than all: to write again would change nothing. */
  settled?: string;
  /** While it is contested: the version that stands in for it between a deletion and the repair. */
  written?: Stored;
}

export class ConvergeMemory {
  readonly contests = new Contests();
  readonly #objects = new Map<string, Remembered>();

  of(id: string): Remembered {
    const remembered = this.#objects.get(id) ?? {};
    this.#objects.set(id, remembered);
    if (!this.contests.isContested(id)) remembered.written = undefined;
    return remembered;
  }

  keepOnly(ids: ReadonlySet<string>): void {
    for (const id of this.#objects.keys()) {
      if (ids.has(id)) continue;
      this.#objects.delete(id);
      this.contests.forget(id);
    }
  }
}

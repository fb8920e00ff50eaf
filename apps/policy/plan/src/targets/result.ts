import type { Unstructured } from '@tessera/objects';
import type { Outcome } from '../outcome';
import type { RelatedObject } from '../api/schema';
import { type Target, referenceTo } from './target';

/** What became of one target. */
export interface TargetResult {
  target: Target;
  /** The objects that the message names. */
  names: string[];
  /** One, or what was found and then what was done about it. */
  outcomes: Outcome[];
  related: RelatedObject[];
  /** Evaluate again soon, although nothing failed. */
  retry?: boolean;
  /** Set if an update put the object right: what the server stored, and what the next look at that would find. */
  repaired?: { object: Unstructured; result: TargetResult };
}

export type Notes = Partial<Omit<RelatedObject, 'object' | 'compliant' | 'reason'>>;

export function entryFor(target: Target, outcome: Outcome | undefined, notes: Notes): RelatedObject {
  return {
    object: referenceTo(target),
    compliant: outcome?.compliant ? 'Compliant' : 'NonCompliant',
    reason: outcome?.reason || undefined,
    ...notes,
  };
}

export function resultOf(target: Target, outcomes: Outcome[], notes: Notes): TargetResult {
  return { target, names: [target.name], outcomes, related: [entryFor(target, outcomes.at(-1), notes)] };
}

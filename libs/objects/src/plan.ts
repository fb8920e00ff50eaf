import type { Kind } from './kind';
import type { KubeObject, ObjectName } from './object';

/** One object that a planner wants. An owned object that no step names is deleted. */
export type Step =
  /** Create it, or bring it to this body. The fields at `handOver`, which the body lacks, keep their values. */
  | { action: 'apply'; kind: Kind; body: KubeObject; handOver?: string[][] }
  /** Create it if it is missing, and never edit it. */
  | { action: 'create'; kind: Kind; body: KubeObject }
  /** Delete what is there, wait until it has gone, then create it. */
  | { action: 'replace'; kind: Kind; body: KubeObject }
  /** Held back: neither written nor deleted. */
  | { action: 'keep'; kind: Kind; name: ObjectName };

export function targetOf(step: Step): ObjectName {
  return step.action === 'keep' ? step.name : step.body.metadata;
}

/** What a step, or pruning, did to one object. Logs, metrics and conditions all read this one value. */
export type Change = { kind: Kind; name: ObjectName } & (
  | { result: 'created' | 'configured' | 'unchanged' | 'deleted' | 'kept' }
  /** The old object is still terminating. Its removal wakes the owner again. */
  | { result: 'waiting' }
  /** Not done. `NameTaken`: the object is somebody else's. `KindNotServed`: its CRD is missing. */
  | { result: 'failed'; reason: 'NameTaken' | 'KindNotServed' | 'WriteRefused'; message: string }
);

export type FailedChange = Extract<Change, { result: 'failed' }>;

export function isFailed(change: Change): change is FailedChange {
  return change.result === 'failed';
}

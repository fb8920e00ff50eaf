import { type KubeObject, isRecord } from './object';

export type ConditionStatus = 'True' | 'False' | 'Unknown';

/** A condition as it is stored. */
export interface Condition {
  type: string;
  status: ConditionStatus;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
  observedGeneration?: number;
}

/** What a reconciler found. The runtime adds the type, the time and the generation. */
export interface Finding {
  status: ConditionStatus;
  reason?: string;
  message?: string;
  /** Also send a Warning Event, whenever this changes the stored condition. */
  warn?: boolean;
}

export function statusOf(object: KubeObject): Record<string, unknown> {
  return 'status' in object && isRecord(object.status) ? object.status : {};
}

export function conditionsOf(object: KubeObject): Condition[] {
  return (statusOf(object).conditions as Condition[] | undefined) ?? [];
}

export function conditionOf(object: KubeObject, type: string): Condition | undefined {
  return conditionsOf(object).find((condition) => condition.type === type);
}

/** The condition, if it was written for the object's present generation. */
export function currentCondition(object: KubeObject, type: string): Condition | undefined {
  const condition = conditionOf(object, type);
  return condition?.observedGeneration === object.metadata.generation ? condition : undefined;
}

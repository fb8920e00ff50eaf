import { z } from 'zod';

/**
 * The shape of one event's `data`. Within a version, fields are only ever added, and as optional ones: events
 * stay in the stream across upgrades, and controllers are upgraded one at a time.
 */
export interface Contract<D = unknown> {
  readonly name: string;
  readonly version: number;
  readonly data: z.ZodType<D>;
}

/** An event to publish about the object being reconciled. */
export interface Announcement {
  contract: Contract;
  data: unknown;
}

export function announce<D>(contract: Contract<D>, data: NoInfer<D>): Announcement {
  return { contract, data };
}

const contract = <D>(name: string, data: z.ZodType<D>): Contract<D> => ({ name, version: 1, data });
const target = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  namespace: z.string().optional(),
  name: z.string(),
});

/** About a FrontendEnvironment: its ConfigMaps are stored. The fact is its `status.config`. */
export const ConfigPublished = contract('config.published', z.object({ hash: z.string() }));

/** About a Frontend: all its pods serve this image. The fact is its `status.rollout.image`. */
export const RolloutCompleted = contract('rollout.completed', z.object({ image: z.string() }));

/** A condition's status or reason has changed. */
export const ConditionChanged = contract(
  'condition.changed',
  z.object({
    type: z.string(),
    status: z.string(),
    reason: z.string().optional(),
    message: z.string().optional(),
  }),
);

/** About an owner: one of its objects was deleted. */
export const ObjectPruned = contract('object.pruned', z.object({ target, reason: z.string() }));

/** About an owner: one of its objects was due for deletion and was left in place. */
export const PruneSkipped = contract(
  'prune.skipped',
  z.object({ target, reason: z.string(), message: z.string().optional() }),
);

export const CONTRACTS: readonly Contract[] = [
  ConfigPublished,
  RolloutCompleted,
  ConditionChanged,
  ObjectPruned,
  PruneSkipped,
];

export {
  type Cluster,
  type MetadataPatch,
  type Reader,
  Unwatchable,
  type Writes,
  identityOf,
} from './cluster/access';
export { DEFAULT_SETTINGS, type Enforcement, type Settings, type PolicyInput } from './context';
export { describeContest } from './enforce/contest';
export { evaluate } from './evaluate';
export { withEntry } from './status/related';
export * from './api/keys';
export { INVALID_SPEC, UNKNOWN_KIND } from './outcome';
export { intervalOf, prunes, usesTemplates } from './api/policy';
export { respell } from './api/respell';
export { ENCRYPTED, KEY_SECRET } from './render/decrypt';
export type { Skip } from './prune/checks';
export { isPlain, isWanted, statusNames, targetsAreKnown } from './prune/claims';
export { type Pruned, droppedBy, pruneAll, pruneDropped } from './prune/occasions';
export type { PruneLimits, PruneInput } from './prune/prune';
export {
  ConfigurationPolicies,
  type Policy,
  type PolicyStatus,
  type RelatedObject,
  specSchema,
  statusSchema,
} from './api/schema';
export { defaultMessage } from './status/message';
export { type StatusStep, statusDiffers, statusSteps } from './status/steps';
export { nextTimestamp } from './status/steps';
export { holdsRecords, storable, withLostRecords } from './api/stored-status';
export { resolveHubTemplates } from './hub/resolve';
export { type ResolvedSpec, hasHubTemplates } from './hub/resolved';
export { savedName, savedResult, savedSecret } from './hub/saved';
export { selectsNamespace } from './targets/namespace-selector';
export { type EvaluationMemory, isDue, memoryFor, msUntilDue } from './schedule';
/** @deprecated Use `PruneLimits`. */
export type { PruneLimits as Brake } from './prune/prune';
/** @deprecated Use `PolicyInput`. */
export type { PolicyInput as Surroundings } from './context';
/** @deprecated Use `EvaluationMemory`. */
export type { EvaluationMemory as Memory } from './schedule';
/** @deprecated Use `truncateBytes` of `@tessera/objects`. */
export { truncateBytes as truncate } from '@tessera/objects';

export { MIGRATE, type Verdict, agentError, decide, differences, screen } from './decide';
export { type EntryKind, type EntryResource, FINALIZER } from './entry-kind';
export { ENTRY_KINDS } from './kinds';
export { entryIdOf } from './naming';
export { type Entry, type Found, type Marker, entrySchema, markerKey, parseMarker } from './ownership';
export type { Situation } from './situation';
export { lastSyncedTime } from './status';
export type { ConsulWrite } from './writes';

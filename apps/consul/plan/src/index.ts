export {
  type ConsulWrite,
  MIGRATE,
  type Situation,
  type Verdict,
  agentError,
  decide,
  differences,
  screen,
} from './decide';
export { type EntryKind, type EntryResource, FINALIZER } from './entry-kind';
export { ENTRY_KINDS } from './kinds';
export { entryIdOf } from './naming';
export { type Entry, type Found, type Marker, entrySchema, markerKey, parseMarker } from './ownership';
export { lastSyncedTime } from './status';

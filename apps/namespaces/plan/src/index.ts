export * from './admission';
export * from './claims';
export { type Config, type WatchedKind, parseConfig } from './config';
export * from './copy';
export * from './drift';
export { childBody, instanceBody } from './inheritance';
export * from './lineage';
export * from './markers';
export * from './subnamespace';

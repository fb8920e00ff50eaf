export * from './check';
export * from './document';
export * from './state';
export * from './targets';

export * from './builtin';
export * from './condition';
export * from './hash';
export * from './kind';
export * from './object';
export * from './plan';
export * from './selector';

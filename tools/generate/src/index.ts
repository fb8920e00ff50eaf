export * from './apps';
export * from './files';

export * from './bus';
export * from './cloud-event';
export * from './contracts';
export * from './nats';

export * from './bus';
export * from './cloud-event';
export * from './contracts';
export { type NatsSettings, STREAM, connectionOptions, ensureStream } from './nats';
export * from './timeline';

export * from '@tessera/local';
export type { Audit, AuditFilter, AuditedRequest } from './audit';
export type { Fault, FaultProxy, Match, ProxiedRequest, Rule } from './fault-proxy';
export { TestCluster, startCluster, useCluster } from './test-cluster';

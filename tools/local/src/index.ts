export { Admin, type Live, type Ref, type WriteOptions } from './admin';
export { type Certificate, loopbackCertificate } from './certificate';
export { type ClusterOptions, LocalCluster } from './cluster';
export { SYSTEM_NAMESPACE, kubeconfigFor } from './control-plane';
export { type Controller, type ControllerOptions, createAccount } from './controller';
export { type Daemon, fetchText } from './daemon';
export type { ProgramName } from './programs/catalog';
export { programPath } from './programs/install';
export { discoveryDocument } from './sample-sso';
export { startConsul, startNats } from './servers';
export {
  SERVICE_MONITOR_CRD,
  openDefinition,
  readManifests,
  shippedControllers,
  shippedPath,
} from './shipped';
export { Site } from './site';
export { Hopeless, until } from './until';

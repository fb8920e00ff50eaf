export type { LiveDeployment } from './deployment';
export * from './environment-summary';
export * from './frontend';
export * from './proxy';
export {
  ServiceMonitors,
  monitoringNamespace,
  ownsMonitor,
  sharedMonitorNames,
  sharedMonitorOwner,
} from './service-monitor';
export * from './summary';

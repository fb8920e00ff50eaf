export { type ConfigPlan, type Documents, type MemberReport, planConfig } from './config';
export { type ConfigMapsPlan, type ConfigMapsSeen, configMapNames, planConfigMaps } from './config-maps';
export { type Placement, explainFrontend } from './explain';
export { type ConfigOutcome, configOutcome, routeFinding } from './findings';
export { type HTTPRoute, HTTPRoutes } from './http-route';
export { planProxyIngress } from './ingress';
export { type Fault, type FieldPath, type Notice, type Remark, formatRemark } from './remarks';
export { type RoutePlan, planRoute } from './route';
export { MAX_CONFIG_BYTES } from './size-limit';

// Kubernetes' own kinds. The client's generated types describe specs well, but give times as Dates, so
// whatever holds a time is declared here as it is on the wire.
import type {
  V1DeploymentSpec,
  V1Endpoint,
  DiscoveryV1EndpointPort,
  V1IngressSpec,
  V1JobSpec,
  V1PolicyRule,
  V1ServiceSpec,
} from '@kubernetes/client-node';
import type { Condition } from './condition';
import { defineKind } from './kind';
import type { KubeObject, Labels, Unstructured } from './object';

export interface Namespace extends KubeObject {
  status?: { phase?: string };
}

export interface ConfigMap extends KubeObject {
  data?: Labels;
}

export interface Secret extends KubeObject {
  type?: string;
  /** Base64. Write this, never `stringData`: a key dropped from `stringData` stays stored. */
  data?: Labels;
}

export interface Service extends KubeObject {
  spec: V1ServiceSpec;
}

export interface EndpointSlice extends KubeObject {
  endpoints: V1Endpoint[] | null;
  ports?: DiscoveryV1EndpointPort[] | null;
}

export interface Deployment extends KubeObject {
  spec: V1DeploymentSpec;
  status?: {
    observedGeneration?: number;
    replicas?: number;
    updatedReplicas?: number;
    availableReplicas?: number;
    conditions?: Condition[];
  };
}

export interface Job extends KubeObject {
  spec: V1JobSpec;
  status?: { conditions?: Condition[] };
}

export interface Ingress extends KubeObject {
  spec: V1IngressSpec;
}

export interface HorizontalPodAutoscaler extends KubeObject {
  spec: { scaleTargetRef: { apiVersion?: string; kind: string; name: string } };
}

export interface Lease extends KubeObject {
  spec?: { holderIdentity?: string; leaseDurationSeconds?: number; renewTime?: string };
}

export interface ClusterRole extends KubeObject {
  rules?: V1PolicyRule[] | null;
}

export const Namespaces = defineKind<Namespace>('v1', 'Namespace', 'namespaces', 'Cluster');
export const ConfigMaps = defineKind<ConfigMap>('v1', 'ConfigMap', 'configmaps');
export const Secrets = defineKind<Secret>('v1', 'Secret', 'secrets');
export const Services = defineKind<Service>('v1', 'Service', 'services');
export const Events = defineKind<Unstructured>('v1', 'Event', 'events');
export const EndpointSlices = defineKind<EndpointSlice>(
  'discovery.k8s.io/v1',
  'EndpointSlice',
  'endpointslices',
);
export const Deployments = defineKind<Deployment>('apps/v1', 'Deployment', 'deployments');
export const Jobs = defineKind<Job>('batch/v1', 'Job', 'jobs');
export const Ingresses = defineKind<Ingress>('networking.k8s.io/v1', 'Ingress', 'ingresses');
export const HorizontalPodAutoscalers = defineKind<HorizontalPodAutoscaler>(
  'autoscaling/v2',
  'HorizontalPodAutoscaler',
  'horizontalpodautoscalers',
);
export const Leases = defineKind<Lease>('coordination.k8s.io/v1', 'Lease', 'leases');
export const ClusterRoles = defineKind<ClusterRole>(
  'rbac.authorization.k8s.io/v1',
  'ClusterRole',
  'clusterroles',
  'Cluster',
);
export const CustomResourceDefinitions = defineKind<Unstructured>(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'customresourcedefinitions',
  'Cluster',
);

import {
  BUCKET_LABEL,
  type KubeObject,
  MAX_NESTING,
  type Service,
  type Unstructured,
  isTerminating,
  isWritersAnnotation,
  sameJson,
  tooDeep,
} from '@tessera/objects';
import type { Config } from '../config';
import { pick } from './inheritance';
import { PULL_SECRET_ANNOTATION, TRACKING_ANNOTATIONS, TRACKING_LABELS, pullSecretsFor } from './neighbours';
import {
  CREATED_BY,
  CREATED_BY_LABEL,
  FROM_ANNOTATION,
  PROPAGATE_ANNOTATION,
  copiedFrom,
  hasUnknownMode,
  modeOf,
} from '../markers';

const isCore = (object: KubeObject, kind: string): boolean =>
  object.apiVersion === 'v1' && object.kind === kind;

/** A credential of the namespace that it is in. */
export function isAccountToken(object: Unstructured): boolean {
  return isCore(object, 'Secret') && object.type === 'kubernetes.io/service-account-token';
}

/** Whether the object is copied into the dependants of its namespace. */
export function isOffered(object: Unstructured): boolean {
  return modeOf(object) !== undefined && !isAccountToken(object);
}

/** Why an annotated object cannot be understood. Until it is mended, its copies stay as they are. */
export function flawOf(object: Unstructured): string | undefined {
  if (hasUnknownMode(object)) return `the annotation ${PROPAGATE_ANNOTATION} must be "create" or "update"`;
  const path = modeOf(object) && tooDeep(object);
  return path && `${path} is nested more than ${MAX_NESTING} levels deep`;
}

type CopyAction =
  | 'nothing'
  | 'create'
  /** Bring a copy to its source, if they differ. */
  | 'apply'
  /** Turn an original into a copy. */
  | 'overwrite'
  | 'delete';

/** What to do about one name, given the objects that bear it in the source and in the dependant. */
export function copyAction(above: Unstructured | undefined, present: Unstructured | undefined): CopyAction {
  if (above && flawOf(above)) return 'nothing';
  const mode = above && isOffered(above) ? modeOf(above) : undefined;
  if (!present) return mode ? 'create' : 'nothing';
  if (isTerminating(present)) return 'nothing';
  const isCopy = copiedFrom(present) !== undefined;
  if (mode === 'update') return isCopy ? 'apply' : 'overwrite';
  if (!isCopy || modeOf(present) !== 'update') return 'nothing';
  return mode === 'create' ? 'apply' : 'delete';
}

/** An address or a node port cannot be allocated twice. */
function withoutAllocations({
  clusterIP,
  clusterIPs,
  healthCheckNodePort,
  ports,
  ...spec
}: Service['spec']): Service['spec'] {
  return {
    ...spec,
    ...(clusterIP === 'None' && { clusterIP, clusterIPs: clusterIPs ?? [clusterIP] }),
    ...(ports && { ports: ports.map(({ nodePort, ...port }) => port) }),
  };
}

/** `present` is what bears the name in `namespace` now. */
export function copyOf(
  config: Config,
  object: Unstructured,
  namespace: string,
  present?: Unstructured,
): Unstructured {
  const { metadata, status, ...content } = object;
  if (isCore(object, 'ServiceAccount')) {
    delete content.secrets;
    delete content.imagePullSecrets;
    const pullSecrets = pullSecretsFor(object, present);
    if (pullSecrets.length > 0) content.imagePullSecrets = pullSecrets;
  }
  if (isCore(object, 'Service')) content.spec = withoutAllocations(content.spec as Service['spec']);
  const labels = pick(
    metadata.labels,
    (key) => key !== BUCKET_LABEL && !TRACKING_LABELS.includes(key) && !config.propagateLabelKeyExcludes(key),
  );
  const annotations = pick(
    metadata.annotations,
    (key) =>
      key === PROPAGATE_ANNOTATION ||
      (!isWritersAnnotation(key) &&
        !TRACKING_ANNOTATIONS.includes(key) &&
        key !== PULL_SECRET_ANNOTATION &&
        !config.propagateAnnotationKeyExcludes(key)),
  );
  return {
    ...content,
    metadata: {
      name: metadata.name,
      namespace,
      labels: { ...labels, [CREATED_BY_LABEL]: CREATED_BY },
      annotations: { ...annotations, [FROM_ANNOTATION]: metadata.namespace ?? '' },
    },
  };
}

/** Whether the copy can reach `wanted` only by being made anew. Never true of a kind that may hold data of its own. */
export function immutableFieldDiffers(copy: Unstructured, wanted: Unstructured): boolean {
  const differs = (field: string): boolean => !sameJson(copy[field], wanted[field]);
  if (copy.kind === 'RoleBinding' && copy.apiVersion === 'rbac.authorization.k8s.io/v1')
    return differs('roleRef');
  if (!isCore(copy, 'Secret') && !isCore(copy, 'ConfigMap')) return false;
  return differs('type') || (copy.immutable === true && ['immutable', 'data', 'binaryData'].some(differs));
}

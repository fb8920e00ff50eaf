import { type Stored, isRecord, tooDeep } from '@tessera/objects';
import {
  DISABLE_TEMPLATES,
  ENCRYPTION_IV,
  type Policy,
  type PolicyStatus,
  hasHubTemplates,
  isPlain,
  isWanted,
} from '@tessera/policy-plan';

type Spec = NonNullable<Policy['spec']>;
type Template = NonNullable<Spec['object-templates']>[number];

const RENDERING_ANNOTATIONS: string[] = [DISABLE_TEMPLATES, ENCRYPTION_IV];

/** Rendering any field of a definition may skip a target or fail, so only a plain one can lose its content. */
function outlineOfTemplate({ complianceType, objectSelector, objectDefinition }: Template): Template {
  if (!isPlain(objectDefinition)) return { complianceType, objectSelector, objectDefinition };
  const { apiVersion, kind, metadata } = objectDefinition;
  const names = isRecord(metadata) ? { name: metadata.name, namespace: metadata.namespace } : metadata;
  return { complianceType, objectSelector, objectDefinition: { apiVersion, kind, metadata: names } };
}

function outlineOfSpec(spec: Spec): Spec {
  return {
    remediationAction: spec.remediationAction,
    namespaceSelector: spec.namespaceSelector,
    'object-templates': spec['object-templates']?.map(outlineOfTemplate),
    'object-templates-raw': spec['object-templates-raw'],
  };
}

function outlineOfStatus(status: PolicyStatus): PolicyStatus {
  // Under a CRD without `evaluationFailed`, only their reasons tell of a failure.
  const violations = status.compliancyDetails
    ?.flatMap(({ conditions = [] }) => conditions)
    .filter(({ type }) => type === 'violation')
    .map(({ type, reason }) => ({ type, reason }));
  return {
    compliant: status.compliant,
    lastEvaluatedGeneration: status.lastEvaluatedGeneration,
    evaluationFailed: status.evaluationFailed,
    compliancyDetails: violations?.length ? [{ conditions: violations }] : undefined,
    relatedObjects: status.relatedObjects
      ?.filter(isWanted)
      .map(({ object, reason, tracking, properties }) => ({
        object,
        reason,
        tracking,
        properties: properties && { uid: properties.uid },
      })),
  };
}

/**
 * What a replica needs of a policy that another one evaluates: enough to tell which objects it wants, now and by its
 * last evaluation. An outline must never be evaluated, or have its status written.
 */
export function outlineOf(policy: Stored<Policy>): Stored<Policy> {
  if (tooDeep(policy)) return policy;
  const { apiVersion, kind, metadata, spec, status } = policy;
  const { name, namespace, uid, resourceVersion, generation, creationTimestamp, deletionTimestamp } =
    metadata;
  const annotations = Object.entries(metadata.annotations ?? {}).filter(([key]) =>
    RENDERING_ANNOTATIONS.includes(key),
  );
  return {
    apiVersion,
    kind,
    metadata: {
      name,
      namespace,
      uid,
      resourceVersion,
      generation,
      creationTimestamp,
      deletionTimestamp,
      annotations: annotations.length > 0 ? Object.fromEntries(annotations) : undefined,
    },
    // Hub templates are rendered over the text of the whole spec.
    spec: spec && (hasHubTemplates(policy) ? spec : outlineOfSpec(spec)),
    status: status && outlineOfStatus(status),
  };
}

import { apiVersionOf, fieldPath, isRecord, stringMapSchema, typeOf } from '@tessera/objects';
import { ConfigurationPolicies, type Policy, respell, specSchema } from '@tessera/policy-plan';
import { z } from 'zod';
import { ParentPolicies } from './mappings';
import { type FileDocument, check, readDocuments } from './yaml-file';

const API_VERSION = apiVersionOf(ConfigurationPolicies);
const ignored = z.unknown().optional();

const policySchema = z.object({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal(ConfigurationPolicies.kind),
  metadata: z
    .looseObject({
      name: z.string().optional(),
      namespace: z.string().nullish(),
      annotations: stringMapSchema.nullish(),
    })
    .optional(),
  // A parent Policy may hand down values of its own, such as InformOnly.
  spec: specSchema.extend({ remediationAction: ignored }).optional(),
  status: ignored,
});

const parentSchema = z.object({
  spec: z.object({ 'policy-templates': z.array(z.object({ objectDefinition: ignored })) }),
});

interface Located {
  document: FileDocument;
  path: PropertyKey[];
  value: unknown;
}

const hasKind = (value: unknown, kind: string): boolean => isRecord(value) && value.kind === kind;

function policiesIn(document: FileDocument): Located[] {
  const { value } = document;
  if (hasKind(value, ConfigurationPolicies.kind)) return [{ document, path: [], value }];
  if (!hasKind(value, ParentPolicies.kind)) return [];
  check(parentSchema, value, document);
  return value.spec['policy-templates']
    .map(({ objectDefinition }, at) => ({
      document,
      path: ['spec', 'policy-templates', at, 'objectDefinition'],
      value: objectDefinition,
    }))
    .filter((located) => hasKind(located.value, ConfigurationPolicies.kind));
}

function toPolicy({ document, path, value }: Located): Policy {
  const policy = respell(policySchema, value, (field) => {
    throw new Error(`${document.where([...path, ...field])}: unknown field ${fieldPath(field)}`);
  });
  check(policySchema, policy, document, path);
  const { metadata, spec } = policy;
  if (spec?.['object-templates']?.length && spec['object-templates-raw']) {
    const where = document.where([...path, 'spec', 'object-templates-raw']);
    throw new Error(`${where}: only one of object-templates and object-templates-raw may be set`);
  }
  const { deletionTimestamp, name = '', namespace, annotations, ...rest } = metadata ?? {};
  return {
    ...typeOf(ConfigurationPolicies),
    metadata: { ...rest, name, namespace: namespace ?? undefined, annotations: annotations ?? undefined },
    spec: {
      ...spec,
      remediationAction: 'inform',
      evaluationInterval: { compliant: '10s', noncompliant: '10s' },
    },
  };
}

/** The first ConfigurationPolicy of the file, set to inform without watches, and how many more there are. */
export async function readPolicy(file: string): Promise<{ policy: Policy; others: number }> {
  const [first, ...others] = (await readDocuments(file)).flatMap(policiesIn);
  if (!first) throw new Error(`${file} has no ConfigurationPolicy, and no Policy that holds one`);
  return { policy: toPolicy(first), others: others.length };
}

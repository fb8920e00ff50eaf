import { type Kind, defineKind } from '@tessera/objects';
import { ConfigurationPolicies, respell } from '@tessera/policy-plan';
import { z } from 'zod';
import { STOCK_KINDS } from './stock-kinds';
import { check, readDocument } from './yaml-file';

const mappingsSchema = z.array(
  z.object({
    group: z.string().optional(),
    version: z.string(),
    kind: z.string(),
    plural: z.string(),
    scope: z.enum(['namespace', 'root']),
  }),
);

export const ParentPolicies = defineKind('policy.open-cluster-management.io/v1', 'Policy', 'policies');

async function readMappings(file: string): Promise<Kind[]> {
  const document = await readDocument(file);
  const mappings = respell(mappingsSchema, document.value);
  check(mappingsSchema, mappings, document);
  return mappings.map(({ group = '', scope, ...names }) => ({
    ...names,
    group,
    namespaced: scope === 'namespace',
  }));
}

/** The kinds that the offline cluster serves. */
export async function offlineKinds(mappingsFile: string | undefined): Promise<Kind[]> {
  return [
    ...(mappingsFile ? await readMappings(mappingsFile) : STOCK_KINDS),
    ParentPolicies,
    ConfigurationPolicies,
  ];
}

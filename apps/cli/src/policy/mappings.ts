import type { Client } from '@tessera/kube';
import { type Kind, defineKind, formatYaml } from '@tessera/objects';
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

interface GroupList {
  groups: { versions: { groupVersion: string }[] }[];
}

export async function printMappings(client: Client): Promise<void> {
  const { Discovery, messageOf } = await import('@tessera/kube');
  const discovery = new Discovery(client);
  const { groups } = await client.request<GroupList>({ method: 'GET', path: '/apis' });
  const apiVersions = [
    'v1',
    ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion)),
  ];
  const lists = apiVersions.map((apiVersion) =>
    discovery.kindsIn(apiVersion).catch((error: unknown) => {
      console.error(`Warning: ${apiVersion} is left out: ${messageOf(error)}`);
      return [];
    }),
  );
  const mappings = (await Promise.all(lists)).flat().map(({ namespaced, singular, ...names }) => ({
    ...names,
    singular: singular || names.kind.toLowerCase(),
    scope: namespaced ? 'namespace' : 'root',
  }));
  process.stdout.write(formatYaml(mappings));
}

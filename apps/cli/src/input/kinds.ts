// Other kinds are passed over, but not a slip in one of ours: its objects would be lost without a word.
import { Bundles, FrontendEnvironments, Frontends } from '@tessera/frontend-api';
import { spellerOf } from '@tessera/ingress-config-plan';
import { type Resource, apiVersionOf, parseApiVersion } from '@tessera/objects';
import { InputError } from '../problem';
import type { Manifest, Typed } from './manifest';

export const RESOURCES: Resource[] = [Frontends, FrontendEnvironments, Bundles];
export const spellKind = spellerOf(RESOURCES.map(({ kind }) => kind));

const TEMPLATE = { apiVersion: 'template.openshift.io/v1', kind: 'Template' };
const spellTemplate = spellerOf([TEMPLATE.kind]);

export function isTemplate(manifest: Manifest<Typed>): boolean {
  const { apiVersion, kind, objects } = manifest.value;
  if (kind === TEMPLATE.kind && ['v1', TEMPLATE.apiVersion].includes(apiVersion)) return true;
  if (Array.isArray(objects) && spellTemplate(kind)) throw slip(manifest, TEMPLATE);
  return false;
}

export function isList(value: Typed): boolean {
  return /list$/i.test(value.kind) && 'items' in value;
}

export function resourceOf(manifest: Manifest<Typed>): Resource | undefined {
  const { apiVersion, kind } = manifest.value;
  const resource = RESOURCES.find((candidate) => candidate.kind === spellKind(kind));
  if (!resource) return undefined;
  const meant = { apiVersion: apiVersionOf(resource), kind: resource.kind };
  if (kind === meant.kind && apiVersion === meant.apiVersion) return resource;
  const { group } = parseApiVersion(apiVersion);
  if (group && !spellerOf([resource.group])(group)) return undefined;
  throw slip(manifest, meant);
}

function slip(manifest: Manifest<Typed>, meant: Typed): InputError {
  const { apiVersion, kind } = manifest.value;
  return new InputError({
    reason: 'UnknownKind',
    ...manifest.at([kind === meant.kind ? 'apiVersion' : 'kind']),
    cause: `there is no kind ${kind} in ${apiVersion}`,
    fix: `Did you mean ${meant.kind} in ${meant.apiVersion}?`,
  });
}

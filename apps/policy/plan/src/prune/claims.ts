import {
  type KubeObject,
  type Unstructured,
  isTerminating,
  parseApiVersion,
  selects,
  tooDeep,
} from '@tessera/objects';
import { type Reference, identityOf } from '../cluster/access';
import type { Settings } from '../context';
import { member } from '../json';
import { ABSENT, DELETED, MISSING, UNWANTED } from '../outcome';
import { complianceTypeOf, usesTemplates } from '../api/policy';
import { hasTemplate } from '../render/render';
import type { ObjectTemplate, Policy, RelatedObject } from '../api/schema';
import { checkSelector } from '../targets/label-selector';
import { selectsNamespace } from '../targets/namespace-selector';
import { literalTemplatesOf } from '../targets/templates';

// What a policy wants is read from its stored spec and status alone, so every replica comes to the same answer.
// Of another replica's policy there is only the outline, which has to keep whatever is read here.

/** What the spec says of a template's targets without rendering. A missing name or namespace is selected. */
interface Pattern {
  type: string;
  name?: string;
  namespace?: string;
  objectSelector: ObjectTemplate['objectSelector'];
}

interface Claims {
  identities: Set<string>;
  uids: Set<string | undefined>;
  /** The namespaces and the kinds in which a wanted object exists. */
  holders: Set<string>;
  patterns: Pattern[];
}

/** The object, and the Namespace that it is in. */
export interface Subject {
  live: Unstructured;
  namespace: KubeObject | undefined;
}

const known = new WeakMap<Policy, Claims>();
const NOT_WANTED = [ABSENT.reason, UNWANTED.reason, DELETED.reason];

function typeKey(group: unknown, kind: unknown): string {
  return JSON.stringify([group, kind]);
}

function typeOfReference({ apiVersion, kind }: { apiVersion: string; kind: string }): string {
  return typeKey(parseApiVersion(apiVersion).group, kind);
}

function holdersOf(object: Reference): string[] {
  return [typeOfReference(object), object.metadata.namespace || []].flat();
}

function literalIn(policy: Policy, value: unknown): string | undefined {
  if (typeof value !== 'string' || (usesTemplates(policy) && hasTemplate(value))) return undefined;
  return value.trim() || undefined;
}

function maySkip(definition: unknown): boolean {
  return !tooDeep(definition) && JSON.stringify(definition).includes('skipObject');
}

/** Whether the definition's type, name and namespace say all about its targets that it can. */
export function isPlain(definition: unknown): boolean {
  return !maySkip(definition) && !hasTemplate(JSON.stringify(definition));
}

function patternsOf(policy: Policy): Pattern[] {
  const renders = usesTemplates(policy);
  const literal = (value: unknown) => literalIn(policy, value);
  return literalTemplatesOf(policy).flatMap(({ complianceType, objectDefinition, objectSelector }) => {
    const [apiVersion, kind] = [literal(objectDefinition.apiVersion), literal(objectDefinition.kind)];
    if (!apiVersion || !kind || complianceTypeOf(complianceType) === 'mustnothave') return [];
    // Only an evaluation can tell which targets such a template keeps.
    if (renders && maySkip(objectDefinition) && !policy.status?.evaluationFailed) return [];
    const [name, namespace] = ['name', 'namespace'].map((key) =>
      literal(member(objectDefinition.metadata, key)),
    );
    return { type: typeOfReference({ apiVersion, kind }), name, namespace, objectSelector };
  });
}

export function isWanted({ tracking, reason = '' }: RelatedObject): boolean {
  return tracking ? tracking === 'Wanted' : !NOT_WANTED.includes(reason);
}

function claimsOf(policy: Policy): Claims {
  let claims = known.get(policy);
  if (claims) return claims;
  const wanted = policy.status?.relatedObjects?.filter(isWanted) ?? [];
  const existing = wanted.filter(({ reason }) => reason !== MISSING.reason).map(({ object }) => object);
  const patterns = patternsOf(policy);
  const unverified = policy.status?.evaluationFailed ? patterns.filter(({ name }) => name) : [];
  claims = {
    identities: new Set(wanted.map(({ object }) => identityOf(object))),
    uids: new Set(wanted.flatMap(({ properties }) => properties?.uid ?? [])),
    holders: new Set([
      ...existing.flatMap(holdersOf),
      ...unverified.flatMap(({ type, namespace }) => [type, namespace ?? []].flat()),
    ]),
    patterns,
  };
  known.set(policy, claims);
  return claims;
}

function selectsObject({ objectSelector }: Pattern, { metadata }: KubeObject): boolean {
  try {
    return objectSelector !== undefined && selects(checkSelector(objectSelector), metadata.labels);
  } catch {
    return false;
  }
}

/** Whether the spec alone shows that the object is a target. This is ahead of the status when labels move. */
export function specNames(policy: Policy, { live, namespace }: Subject, settings: Settings): boolean {
  const { metadata } = live;
  const type = typeOfReference(live);
  const inScope = (pattern: Pattern) =>
    !metadata.namespace ||
    (pattern.namespace
      ? pattern.namespace === metadata.namespace
      : (selectsNamespace(policy, namespace, settings) ?? true));
  return claimsOf(policy).patterns.some(
    (pattern) =>
      pattern.type === type &&
      (pattern.name ? pattern.name === metadata.name : selectsObject(pattern, live)) &&
      inScope(pattern),
  );
}

export function statusNames(policy: Policy, live: KubeObject): boolean {
  const { identities, uids } = claimsOf(policy);
  return identities.has(identityOf(live)) || uids.has(live.metadata.uid);
}

/** For a Namespace or a CRD, the key of what is deleted with it. */
function contentsOf(live: Unstructured): string | undefined {
  const type = typeOfReference(live);
  if (type === typeKey('', 'Namespace')) return live.metadata.name;
  return type === typeKey('apiextensions.k8s.io', 'CustomResourceDefinition')
    ? typeKey(member(live.spec, 'group'), member(member(live.spec, 'names'), 'kind'))
    : undefined;
}

export function isContainer(live: Unstructured): boolean {
  return contentsOf(live) !== undefined;
}

/** Whether deleting `container` would take the object with it. */
export function holds(container: Unstructured, object: Reference): boolean {
  return holdersOf(object).includes(contentsOf(container) ?? '');
}

export function wants(policy: Policy, subject: Subject, settings: Settings): boolean {
  if (isTerminating(policy)) return false;
  return (
    statusNames(policy, subject.live) ||
    specNames(policy, subject, settings) ||
    claimsOf(policy).holders.has(contentsOf(subject.live) ?? '')
  );
}

/** Whether the status speaks of the present spec. */
export function targetsAreKnown(policy: Policy): boolean {
  return isTerminating(policy) || policy.status?.lastEvaluatedGeneration === policy.metadata.generation;
}

/** False only if the policy's spec rules the object out. */
export function mightWant(policy: Policy, live: Unstructured): boolean {
  if (policy.spec?.['object-templates-raw'] || isContainer(live)) return true;
  const { kind, metadata } = live;
  const allows = (stated: unknown, actual: string | undefined) =>
    !actual || (literalIn(policy, stated) ?? actual) === actual;
  return literalTemplatesOf(policy).some(
    ({ objectDefinition }) =>
      allows(objectDefinition.kind, kind) &&
      allows(member(objectDefinition.metadata, 'name'), metadata.name) &&
      allows(member(objectDefinition.metadata, 'namespace'), metadata.namespace),
  );
}

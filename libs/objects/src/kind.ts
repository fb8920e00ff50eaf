import type { KubeObject } from './object';

/** Where objects of type `T` are served. */
export interface Kind<T extends KubeObject = KubeObject> {
  /** Empty for the core group. */
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** Carries `T` for the type checker; never set. */
  readonly type?: T;
}

export function apiVersionOf({ group, version }: Pick<Kind, 'group' | 'version'>): string {
  return group ? `${group}/${version}` : version;
}

export function parseApiVersion(apiVersion: string): Pick<Kind, 'group' | 'version'> {
  const slash = apiVersion.indexOf('/');
  return { group: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1) };
}

export function defineKind<T extends KubeObject>(
  apiVersion: string,
  kind: string,
  plural: string,
  scope: 'Namespaced' | 'Cluster' = 'Namespaced',
): Kind<T> {
  return { ...parseApiVersion(apiVersion), kind, plural, namespaced: scope === 'Namespaced' };
}

/** The `apiVersion` and `kind` that an object of this kind starts with. */
export function typeOf(kind: Kind): Pick<KubeObject, 'apiVersion' | 'kind'> {
  return { apiVersion: apiVersionOf(kind), kind: kind.kind };
}

/** `deployments.apps`: the name in RBAC messages and, for a custom resource, of its CRD. */
export function resourceName({ plural, group }: Pick<Kind, 'plural' | 'group'>): string {
  return group ? `${plural}.${group}` : plural;
}

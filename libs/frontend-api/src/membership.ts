import { compileGlob, isTerminating } from '@tessera/objects';
import type { FrontendEnvironment } from './environment';
import type { Frontend } from './frontend';

/** A cause for a False condition. */
export interface Failure<Reason extends string = string> {
  reason: Reason;
  message: string;
}

/**
 * Whether a Frontend is in the environment that it names. Without the environment nothing may change;
 * outside its `allowedNamespaces` the Frontend has no objects.
 */
export type Admission =
  | { admitted: true; environment: FrontendEnvironment }
  | ({ admitted: false } & Failure<'EnvironmentNotFound' | 'NamespaceNotAllowed'>);

/** Undefined for a malformed glob, which lets nobody in. */
function matcherOf(glob: string): ((name: string) => boolean) | undefined {
  try {
    return compileGlob(glob);
  } catch {
    return undefined;
  }
}

function allows(environment: FrontendEnvironment, { metadata }: Frontend): boolean {
  const globs = environment.spec?.allowedNamespaces ?? [];
  return globs.length === 0 || globs.some((glob) => matcherOf(glob)?.(metadata.namespace ?? ''));
}

/** `environment` is the one that the Frontend names, if it exists. */
export function admit(frontend: Frontend, environment: FrontendEnvironment | undefined): Admission {
  const name = frontend.spec?.envName;
  if (!environment) {
    const cause = name ? `FrontendEnvironment ${name} does not exist` : 'names no FrontendEnvironment';
    return { admitted: false, reason: 'EnvironmentNotFound', message: `spec.envName: ${cause}` };
  }
  if (allows(environment, frontend)) return { admitted: true, environment };
  const malformed = environment.spec?.allowedNamespaces?.find((glob) => !matcherOf(glob));
  const hint = malformed ? `, whose pattern ${JSON.stringify(malformed)} is malformed` : '';
  return {
    admitted: false,
    reason: 'NamespaceNotAllowed',
    message: `spec.envName: namespace ${frontend.metadata.namespace} is not among the allowedNamespaces of FrontendEnvironment ${name}${hint}`,
  };
}

/** A paused Frontend is still a member; one that is being deleted is not. */
export function isMember(frontend: Frontend, environment: FrontendEnvironment): boolean {
  return (
    frontend.spec?.envName === environment.metadata.name &&
    !isTerminating(frontend) &&
    allows(environment, frontend)
  );
}

/** Indexes Frontends by the name of their environment. */
export function byEnvironment({ spec }: Frontend): string[] {
  return spec?.envName ? [spec.envName] : [];
}

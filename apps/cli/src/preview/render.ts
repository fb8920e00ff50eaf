import { withAppliedHash } from '@tessera/apply';
import type { Frontend, FrontendEnvironment } from '@tessera/frontend-api';
import type { KubeObject, Secret } from '@tessera/objects';
import { type Preview, planWorld } from './plan';
import { previewS3 } from './s3';
import { Existing, type World } from './world';

/** Objects that have passed their schemas, and name their namespaces. */
export interface Manifests {
  environments: readonly FrontendEnvironment[];
  frontends: readonly Frontend[];
  /** Akamai's credentials. Placeholders stand in for any that are absent. */
  secrets?: readonly Secret[];
}

export interface RenderOptions {
  /** The controllers' `PUSHCACHE_AWS_*` variables. Placeholders stand in for any that are absent. */
  variables?: Record<string, string | undefined>;
  now?: Date;
}

/** A cluster that has every namespace, and nothing else yet. */
export function emptyWorld(manifests: Manifests, options: RenderOptions = {}): World {
  return {
    environments: manifests.environments,
    frontends: manifests.frontends,
    existing: new Existing(manifests.secrets ?? []),
    knowsSecret: () => false,
    hasNamespace: () => true,
    s3: previewS3(options.variables ?? {}),
    now: options.now ?? new Date(),
  };
}

export function bodiesOf({ plans }: Preview): KubeObject[] {
  return plans.flatMap(({ steps }) => steps.flatMap((step) => (step.action === 'keep' ? [] : [step.body])));
}

/**
 * Every object that the three controllers would apply to an empty cluster, with Secrets **not** masked. Given
 * manifests as they are stored, with their UIDs, these are the very bodies, `tessera.dev/applied` included.
 */
export function renderObjects(manifests: Manifests, options?: RenderOptions): KubeObject[] {
  return bodiesOf(planWorld(emptyWorld(manifests, options))).map(withAppliedHash);
}

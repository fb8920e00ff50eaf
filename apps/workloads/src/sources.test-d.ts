// The type check is the test: each marked read must not compile, and each other one must.
import type { CachedOf } from '@tessera/objects';
import type { autoscalers, planFrontend } from '@tessera/workloads-plan';
import type { frontends, proxySecrets, services } from './sources';

export type Kept = [
  NonNullable<CachedOf<typeof frontends>['spec']>['image'],
  CachedOf<typeof autoscalers>['spec'],
  CachedOf<typeof proxySecrets>['metadata']['managedFields'],
];

export type Dropped = [
  // @ts-expect-error a contribution
  NonNullable<CachedOf<typeof frontends>['spec']>['module'],
  // @ts-expect-error nor does the planner see one
  NonNullable<Parameters<typeof planFrontend>[0]['spec']>['module'],
  // @ts-expect-error a Frontend's annotations
  CachedOf<typeof frontends>['metadata']['annotations'],
  // @ts-expect-error an autoscaler's managedFields
  CachedOf<typeof autoscalers>['metadata']['managedFields'],
  // @ts-expect-error anything but metadata
  CachedOf<typeof proxySecrets>['data'],
  // @ts-expect-error nor of a Service
  CachedOf<typeof services>['spec'],
];

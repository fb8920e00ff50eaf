import { defineApp } from '@tessera/runtime';
import { declaration } from './declaration';
import { probeMetrics } from './metrics';
import { wellKnownReconciler } from './reconciler';

export const app = defineApp({
  name: 'readiness',
  summary: "Reports whether each environment's SSO server serves a sound discovery document.",
  flags: {},
  declarations: [declaration],
  start: (_flags, { registry }) => [wellKnownReconciler(probeMetrics(registry))],
});

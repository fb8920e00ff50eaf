import type { ProbeResult } from '@tessera/readiness-plan';
import { Counter, Gauge, Histogram, type Registry } from 'prom-client';

export interface ProbeMetrics {
  probed(environment: string, result: ProbeResult, seconds: number): void;
  degraded(environment: string, degraded: boolean): void;
  forget(environment: string): void;
}

export function probeMetrics(registry: Registry): ProbeMetrics {
  const common = { labelNames: ['environment'], registers: [registry] };
  const probes = new Counter({
    ...common,
    name: 'tessera_wellknown_probes_total',
    help: 'Probes of one target, by result: Success, or the cause.',
    labelNames: ['environment', 'result'],
  });
  const duration = new Histogram({
    ...common,
    name: 'tessera_wellknown_probe_duration_seconds',
    help: 'How long probing one target takes, with its retries.',
    buckets: [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 15],
  });
  const degraded = new Gauge({
    ...common,
    name: 'tessera_wellknown_degraded',
    help: 'Whether WellKnownDegraded is True.',
  });
  const results = new Set<string>();
  return {
    probed(environment, { fault }, seconds) {
      const result = fault?.cause ?? 'Success';
      results.add(result);
      probes.inc({ environment, result });
      duration.observe({ environment }, seconds);
    },
    degraded: (environment, value) => degraded.set({ environment }, Number(value)),
    forget(environment) {
      for (const result of results) probes.remove({ environment, result });
      for (const metric of [duration, degraded]) metric.remove({ environment });
    },
  };
}

import type { environmentConditions } from '@tessera/frontend-api';
import { type Finding, type KubeObject, conditionOf } from '@tessera/objects';
import type { Fault } from './document';

type ConditionType = (typeof environmentConditions.readiness)[number];

export interface ProbeResult {
  target: string;
  fault?: Fault;
}

/** An early exit: nothing could be probed. */
export interface Obstacle {
  reason: 'InvalidSpec' | 'PrereqsNotReady' | 'SyncError';
  message: string;
}

export interface State {
  conditions: Record<ConditionType, Finding | 'kept'>;
  /** How long until present trouble counts as degraded. */
  degradedInMs?: number;
}

const MAX_LISTED = 5;

/** The three conditions that follow from a round, given the environment's stored ones. */
export function stateAfter(
  round: Obstacle | ProbeResult[],
  environment: KubeObject,
  degradedAfterMs: number,
  now: Date,
): State {
  const { available, progressing, trouble } = Array.isArray(round)
    ? probed(round)
    : notProbed(round, environment);
  const conditions = { WellKnownAvailable: available, WellKnownProgressing: progressing };
  if (!trouble)
    return { conditions: { ...conditions, WellKnownDegraded: { status: 'False', reason: 'AsExpected' } } };

  // The stored times are the clock, so that the grace period survives a restart.
  const since = (
    type: ConditionType,
    finding: Finding | 'kept',
    troubled: (status: string) => boolean,
  ): number => {
    const stored = conditionOf(environment, type);
    const status = finding === 'kept' ? stored?.status : finding.status;
    if (status === undefined || !troubled(status) || status !== stored?.status) return now.getTime();
    return Date.parse(stored.lastTransitionTime ?? now.toISOString());
  };
  const began = Math.min(
    since('WellKnownProgressing', progressing, (status) => status === 'True'),
    since('WellKnownAvailable', available, (status) => status !== 'True'),
  );
  const degradedInMs = Math.min(began, now.getTime()) + degradedAfterMs - now.getTime();
  const already = conditionOf(environment, 'WellKnownDegraded')?.status === 'True';
  if (trouble.reason === 'InvalidSpec' || already || degradedInMs <= 0) {
    return { conditions: { ...conditions, WellKnownDegraded: { status: 'True', ...trouble, warn: true } } };
  }
  const WellKnownDegraded: Finding = {
    status: 'False',
    reason: 'WithinGracePeriod',
    message: trouble.message,
  };
  return { conditions: { ...conditions, WellKnownDegraded }, degradedInMs };
}

interface Row {
  available: Finding;
  progressing: Finding | 'kept';
  trouble?: { reason: string; message: string };
}

function notProbed(trouble: Obstacle, environment: KubeObject): Row {
  return {
    available: { status: trouble.reason === 'PrereqsNotReady' ? 'False' : 'Unknown', ...trouble },
    progressing: conditionOf(environment, 'WellKnownProgressing')
      ? 'kept'
      : { status: 'Unknown', reason: 'NotProbed' },
    trouble,
  };
}

function probed(results: ProbeResult[]): Row {
  const failing = results
    .flatMap(({ target, fault }) =>
      fault ? [`${target}: ${fault.cause}${fault.detail ? ` (${fault.detail})` : ''}`] : [],
    )
    .sort();
  const unlisted = failing.length > MAX_LISTED ? [`and ${failing.length - MAX_LISTED} more`] : [];
  const message = [...failing.slice(0, MAX_LISTED), ...unlisted].join('; ');
  const troubled = (
    trouble: NonNullable<Row['trouble']>,
    available: Finding = { status: 'False', ...trouble },
  ): Row => ({
    available,
    progressing: { status: 'True', ...trouble },
    trouble,
  });

  if (results.length === 0)
    return troubled({ reason: 'NoEndpoints', message: 'the Service has no ready endpoint' });
  if (failing.length === results.length) return troubled({ reason: 'NotReady', message });
  if (failing.length > 0) {
    return troubled(
      { reason: 'AtLeastOneWellKnownEndpointUnavailable', message },
      { status: 'True', reason: 'AtLeastOneWellKnownEndpointAvailable', message },
    );
  }
  return {
    available: { status: 'True', reason: 'AsExpected' },
    progressing: { status: 'False', reason: 'AsExpected' },
  };
}

import { type Job, conditionOf, isTerminating } from '@tessera/objects';
import { type Recipe, mountedConfigMaps } from './job';
import { hasUpstreamForm } from './upstream';

/** Where a Job is in its life, measured against the one that would be made now. */
export type Life =
  | { phase: 'absent' }
  | { phase: 'terminating' }
  | { phase: 'outdated' }
  /** frontend-operator's, doing the right work. It may finish before it is replaced. */
  | { phase: 'inherited' }
  | { phase: 'running' }
  | { phase: 'complete' }
  | { phase: 'failed'; cause: string };

export function lifeOf(stored: Job | undefined, recipe: Recipe): Life {
  if (!stored) return { phase: 'absent' };
  if (isTerminating(stored)) return { phase: 'terminating' };
  if (recipe.outdates(stored)) return { phase: 'outdated' };

  const end = endOf(stored);
  if (end) return hasUpstreamForm(stored) ? { phase: 'outdated' } : end;
  if (lacksPodSecurity(stored, recipe.job) || lacksConfigMap(stored, recipe.job))
    return { phase: 'outdated' };
  return { phase: hasUpstreamForm(stored) ? 'inherited' : 'running' };
}

function endOf(job: Job): Life | undefined {
  if (conditionOf(job, 'Complete')?.status === 'True') return { phase: 'complete' };
  const failed = conditionOf(job, 'Failed');
  if (failed?.status !== 'True') return undefined;
  return { phase: 'failed', cause: failed.message || failed.reason || 'no cause is given' };
}

// In these two cases an unfinished Job's pods may never start, so it would neither complete nor fail.

function lacksPodSecurity(stored: Job, wanted: Job): boolean {
  const restricted = (job: Job) => job.spec.template.spec?.securityContext?.runAsNonRoot === true;
  return restricted(wanted) && !restricted(stored);
}

/** The Frontend has moved to another environment, whose ConfigMap has another name. */
function lacksConfigMap(stored: Job, wanted: Job): boolean {
  return mountedConfigMaps(wanted).some((name) => !mountedConfigMaps(stored).includes(name));
}

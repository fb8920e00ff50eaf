import {
  type Failure,
  type Frontend,
  type FrontendEnvironment,
  type S3Result,
  callsForPurge,
  callsForPush,
  isRolledOut,
} from '@tessera/frontend-api';
import {
  type Finding,
  type Job,
  Jobs,
  type Labels,
  type ObjectName,
  Secrets,
  type Step,
  isOwnedBy,
} from '@tessera/objects';
import { type Cutoff, cutoffOf } from './cutoff';
import { akamaiKeys } from './edgerc';
import { type Findings, completed, failed, notRequired, pending } from './findings';
import type { RecipeResult, Subject } from './job';
import { lifeOf } from './life';
import { purgeName, purgeRecipe } from './purge';
import { pushName, pushRecipe } from './push';

export interface JobsInputs {
  /** A member of `environment` that is not paused. */
  frontend: Frontend;
  environment: FrontendEnvironment;
  s3: S3Result;
  /** The Secret that `akamaiSecretName` names, if it exists. */
  akamaiSecret?: { data?: Labels };
  /** Stored Jobs. Those that the Frontend does not own are ignored. */
  jobs?: readonly Job[];
  now: Date;
}

export interface JobsPlan {
  /** Each Secret comes before the Job that reads it. */
  steps: Step[];
  /** What holds once the steps are done. Absent while neither Job is called for. */
  findings?: Findings;
  /** A setting that is ignored. The message of `AssetsPushed` repeats it. */
  warning?: Failure;
  /** When the plan will change although no object does. */
  replanAt?: Date;
}

/** One Job and its Secret. */
interface Part {
  steps: Step[];
  finding: Finding;
}

const nothing: Part = { steps: [], finding: notRequired };

/** What to do now. The purge waits for the rollout and the push. */
export function planJobs(inputs: JobsInputs): JobsPlan {
  return plan(inputs, (push) => {
    if (!isRolledOut(inputs.frontend)) return 'the rollout to finish';
    return push.status === 'True' ? undefined : `Job ${pushName(inputs.frontend)} to complete`;
  });
}

/** Every object that is made in the end, with no waiting. Placeholders stand in for an absent `akamaiSecret`. */
export function previewJobs(inputs: JobsInputs): JobsPlan {
  const placeholders = Object.fromEntries(
    akamaiKeys.map((key) => [key, Buffer.from(key).toString('base64')]),
  );
  return plan({ ...inputs, akamaiSecret: inputs.akamaiSecret ?? { data: placeholders } }, () => undefined);
}

function plan(inputs: JobsInputs, purgeAwaits: (push: Finding) => string | undefined): JobsPlan {
  const { frontend, environment, s3, akamaiSecret, now } = inputs;
  const [pushes, purges] = [callsForPush(frontend, environment), callsForPurge(frontend, environment)];
  if (!pushes && !purges) return { steps: [] };

  const subject: Subject = { frontend, environment, image: frontend.spec?.image ?? '' };
  const cutoff: Cutoff = pushes ? cutoffOf(environment, now) : { state: 'none' };
  const push = pushes ? planPart(inputs, pushName(frontend), pushRecipe(subject, s3, cutoff)) : nothing;
  const purge = purges
    ? planPart(inputs, purgeName(frontend), purgeRecipe(subject, akamaiSecret), purgeAwaits(push.finding))
    : nothing;
  const warning = cutoff.state === 'invalid' ? cutoff.warning : undefined;
  const message = [push.finding.message, warning?.message].filter(Boolean).join('. ');
  return {
    steps: [...push.steps, ...purge.steps],
    findings: { AssetsPushed: { ...push.finding, message }, CachePurged: purge.finding },
    ...(warning && { warning }),
    ...(cutoff.state === 'future' && { replanAt: cutoff.time }),
  };
}

/** `awaited` is what must happen before a new Job may start. */
function planPart(
  { frontend, jobs }: JobsInputs,
  name: string,
  recipe: RecipeResult,
  awaited?: string,
): Part {
  const target: ObjectName = { namespace: frontend.metadata.namespace, name };
  const keepJob: Step = { action: 'keep', kind: Jobs, name: target };
  if ('failure' in recipe) {
    return {
      steps: [{ action: 'keep', kind: Secrets, name: target }, keepJob],
      finding: failed(recipe.failure),
    };
  }

  const part = (finding: Finding, ...jobSteps: Step[]): Part => ({
    steps: [{ action: 'apply', kind: Secrets, body: recipe.secret }, ...jobSteps],
    finding,
  });
  const running = pending('Running', `Job ${name} is running`);
  const create: Step = { action: 'create', kind: Jobs, body: recipe.job, needsPrevious: true };
  const current = awaited ? keepJob : create;
  const stored = jobs?.find((job) => job.metadata.name === name && isOwnedBy(job, frontend));
  const life = lifeOf(stored, recipe);

  switch (life.phase) {
    case 'absent':
    case 'terminating':
    case 'outdated':
      // Left out of the plan, an outdated Job is deleted. So going back to its image runs it again.
      if (awaited) return part(pending('Waiting', `Job ${name} waits for ${awaited}`));
      if (life.phase === 'absent') return part(running, create);
      return part(pending('Waiting', `Job ${name} waits for the old one to go`), {
        ...create,
        action: 'replace',
      });
    case 'inherited':
      return part(
        pending('Running', `Job ${name} is frontend-operator's, and is replaced when it ends`),
        keepJob,
      );
    case 'running':
      return part(running, current);
    case 'complete':
      return part(completed(name), current);
    case 'failed': {
      const message = `Job ${name} has failed: ${life.cause}. Delete it to run it again`;
      return part(failed({ reason: 'JobFailed', message }), current);
    }
  }
}

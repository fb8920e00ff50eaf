import type { V1PodSpec } from '@kubernetes/client-node';
import {
  type Failure,
  type Frontend,
  type FrontendEnvironment,
  frontendObjectMeta,
  kubeLinterAnnotation,
  withPodSecurity,
} from '@tessera/frontend-api';
import { type Job, Jobs, type Labels, type Secret, Secrets, typeOf } from '@tessera/objects';

/** A Frontend that runs containers, with its environment. */
export interface Subject {
  frontend: Frontend;
  environment: FrontendEnvironment;
  image: string;
}

/** A Job as it would be made now, with the Secret of the same name that it reads. */
export interface Recipe {
  job: Job;
  secret: Secret;
  /** Whether a stored Job did, or is doing, other work than this one would. */
  outdates(stored: Job): boolean;
}

export type RecipeResult = Recipe | { failure: Failure };

export const frontendImageAnnotation = 'frontend-image';

export function jobOf(
  { frontend, environment, image }: Subject,
  name: string,
  parts: { pod: V1PodSpec; podAnnotations?: Labels; annotations?: Labels },
): Job {
  const { pod, podAnnotations, annotations } = parts;
  return {
    ...typeOf(Jobs),
    metadata: { ...frontendObjectMeta(frontend, name), ...(annotations && { annotations }) },
    spec: {
      completions: 1,
      template: {
        metadata: {
          annotations: { [frontendImageAnnotation]: image, ...podAnnotations, ...kubeLinterAnnotation },
        },
        spec: withPodSecurity({ ...pod, restartPolicy: 'Never' }, environment),
      },
    },
  };
}

export function secretOf({ frontend }: Subject, name: string, data: Labels): Secret {
  return { ...typeOf(Secrets), metadata: frontendObjectMeta(frontend, name), type: 'Opaque', data };
}

export function podAnnotation(job: Job, key: string): string | undefined {
  return job.spec.template.metadata?.annotations?.[key];
}

export function mountedConfigMaps(job: Job): string[] {
  return (job.spec.template.spec?.volumes ?? []).flatMap(({ configMap }) => configMap?.name ?? []);
}

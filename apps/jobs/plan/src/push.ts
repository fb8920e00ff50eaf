import type { V1PodSpec } from '@kubernetes/client-node';
import {
  type Frontend,
  type S3Result,
  type S3Settings,
  literal,
  mainConfigMapName,
  s3SecretData,
  s3SecretEnv,
  s3Variables,
} from '@tessera/frontend-api';
import type { Job } from '@tessera/objects';
import type { Cutoff } from './cutoff';
import {
  type RecipeResult,
  type Subject,
  frontendImageAnnotation,
  jobOf,
  podAnnotation,
  secretOf,
} from './job';

const valpopImageAnnotation = 'valpop-image';
/**
 * The cutoff that had passed when the Job was made. Its creation time alone would not do: that is in whole
 * seconds, by a clock that may be behind ours, so a new Job could look outdated at once.
 */
const cutoffAnnotation = 'tessera.dev/cutoff';

export function pushName({ metadata }: Frontend): string {
  return `${metadata.name}-frontend-pushcache`;
}

/** The Job that copies an image's assets to S3. */
export function pushRecipe(subject: Subject, s3: S3Result, cutoff: Cutoff): RecipeResult {
  const { frontend, environment, image } = subject;
  const valpopImage = environment.spec?.valpopImage;
  if (!valpopImage) {
    const message = `FrontendEnvironment ${environment.metadata.name} sets spec.enablePushCache but no spec.valpopImage`;
    return { failure: { reason: 'ValpopImageNotSet', message } };
  }
  if ('failure' in s3) return s3;

  const passed = cutoff.state === 'passed' ? cutoff.time : undefined;
  return {
    secret: secretOf(subject, pushName(frontend), s3SecretData(s3.settings)),
    job: jobOf(subject, pushName(frontend), {
      pod: pushPod(subject, valpopImage, s3.settings),
      podAnnotations: { [valpopImageAnnotation]: valpopImage },
      annotations: passed && { [cutoffAnnotation]: passed.toISOString() },
    }),
    outdates: (stored) =>
      podAnnotation(stored, frontendImageAnnotation) !== image ||
      podAnnotation(stored, valpopImageAnnotation) !== valpopImage ||
      (passed !== undefined && predates(stored, passed)),
  };
}

function predates({ metadata }: Job, cutoff: Date): boolean {
  if (metadata.annotations?.[cutoffAnnotation] === cutoff.toISOString()) return false;
  return new Date(metadata.creationTimestamp ?? cutoff) < cutoff;
}

function pushPod({ frontend, environment, image }: Subject, valpopImage: string, s3: S3Settings): V1PodSpec {
  const assets = { name: 'frontend-assets', mountPath: '/assets' };
  const config = { name: 'pushcache-volume', mountPath: '/opt/pushcache-volume' };
  const options = [
    ['-r', literal(frontend.metadata.name)],
    ['-s', assets.mountPath],
    ['-i', literal(image)],
    ['--valpop-image', literal(valpopImage)],
    ['--timeout', '172800'],
    ['--bucket', literal(s3.bucket)],
    ['--hostname', literal(s3.endpoint)],
    ['--port', literal(s3.port)],
    ['--username', `$(${s3Variables.accessKeyId})`],
    ['--password', `$(${s3Variables.secretAccessKey})`],
  ];
  return {
    volumes: [
      { name: config.name, configMap: { name: mainConfigMapName(environment) } },
      { name: assets.name, emptyDir: {} },
    ],
    initContainers: [
      {
        name: 'copy-frontend-assets',
        image,
        command: ['/bin/sh', '-c', 'cp -r /srv/dist/* /assets/'],
        volumeMounts: [{ ...assets }],
      },
    ],
    containers: [
      {
        name: 'valpop-pushcache',
        image: valpopImage,
        command: ['valpop', 'populate', ...options.flat()],
        env: s3SecretEnv(pushName(frontend)),
        volumeMounts: [config, assets],
      },
    ],
  };
}

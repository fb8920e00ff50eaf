import { readS3Settings } from '@tessera/frontend-api';
import { targetOf } from '@tessera/objects';
import { previewJobs } from '../src/plan';

export const PUSH = 'cart-frontend-pushcache';
export const PURGE = 'cart-frontend-cachebust';
export const IMAGE = 'registry.example/cart:1';
const NOW = new Date('2030-01-01T12:00:00Z');

export const encoded = (values) => ({
  data: Object.fromEntries(Object.entries(values).map(([key, value]) => [key, btoa(value)])),
});
export const akamai = {
  host: 'h.example',
  access_token: 'sesame1',
  client_token: 'sesame2',
  client_secret: 'sesame3',
};
export const settings = {
  PUSHCACHE_AWS_ACCESS_KEY_ID: 'sesame4',
  PUSHCACHE_AWS_SECRET_ACCESS_KEY: 'sesame5',
  PUSHCACHE_AWS_BUCKET_NAME: 'assets',
  PUSHCACHE_AWS_REGION: 'north',
  PUSHCACHE_AWS_ENDPOINT: 's3.example',
};

/** A rolled-out Frontend that calls for both Jobs. */
export function inputs({ spec = {}, env = {}, rolledOut = true, ...rest } = {}) {
  return {
    frontend: {
      apiVersion: 'cloud.redhat.com/v1alpha1',
      kind: 'Frontend',
      metadata: { name: 'cart', namespace: 'shop', uid: 'cart-uid', labels: { team: 'a' } },
      spec: { envName: 'stage', image: IMAGE, ...spec },
      status: rolledOut ? { rollout: { image: spec.image ?? IMAGE } } : {},
    },
    environment: {
      metadata: { name: 'stage' },
      spec: {
        enablePushCache: true,
        valpopImage: 'registry.example/valpop:1',
        enableAkamaiCacheBust: true,
        akamaiCacheBustImage: 'registry.example/purge:1',
        akamaiCacheBustURLs: ['cdn.example'],
        ...env,
      },
    },
    s3: readS3Settings(settings),
    akamaiSecret: encoded(akamai),
    now: NOW,
    ...rest,
  };
}

export const stepOf = (plan, kind, name) =>
  plan.steps.find((step) => step.kind.kind === kind && targetOf(step).name === name);
export const made = (kind, name, options?) => stepOf(previewJobs(inputs(options)), kind, name)?.body;
export const commandOf = (job) => job.spec.template.spec.containers[0].command;

import { conditionOf, timestamp } from '@tessera/objects';

export const IMAGE = 'registry.example/cart:1';
export const PUSHING = { enablePushCache: true, valpopImage: 'registry.example/valpop:1' };
export const PURGING = {
  enableAkamaiCacheBust: true,
  akamaiCacheBustImage: 'registry.example/purge:1',
  akamaiCacheBustURLs: ['cdn.example'],
};
export const AKAMAI = { host: 'h.example', access_token: 'one', client_token: 'two', client_secret: 'three' };

const GROUP = 'cloud.redhat.com/v1alpha1';

/** A namespace with an environment of its own. The test plays workloads and the Job controller. */
export async function siteOn(cluster, settings) {
  const { admin } = cluster;
  const namespace = await cluster.namespace();
  const ref = (apiVersion, kind, name) => ({ apiVersion, kind, metadata: { namespace, name } });
  const environment = { apiVersion: GROUP, kind: 'FrontendEnvironment', metadata: { name: namespace } };
  const frontend = ref(GROUP, 'Frontend', 'cart');
  const site = {
    namespace,
    ref,
    environment,
    frontend,
    akamai: ref('v1', 'Secret', 'akamai'),
    push: ref('batch/v1', 'Job', 'cart-frontend-pushcache'),
    purge: ref('batch/v1', 'Job', 'cart-frontend-cachebust'),
    secretOf: (job) => ref('v1', 'Secret', job.metadata.name),
    configure: (spec) => admin.merge(environment, { spec }),
    edit: (spec) => admin.merge(frontend, { spec }),

    create: (spec = {}, name = 'cart') =>
      admin.create({
        ...ref(GROUP, 'Frontend', name),
        spec: {
          envName: namespace,
          title: name,
          deploymentRepo: 'none',
          frontend: { paths: [] },
          image: IMAGE,
          ...spec,
        },
      }),

    /** There is no NATS here, so jobs wakes on the fact in status. */
    rollOut: (image = IMAGE) =>
      admin.merge(frontend, { status: { rollout: { image } } }, { subresource: 'status' }),

    async finish(job, end = 'Complete') {
      await cluster.untilObject(job);
      const now = timestamp(new Date());
      const types = [end === 'Complete' ? 'SuccessCriteriaMet' : 'FailureTarget', end];
      const conditions = types.map((type) => ({ type, status: 'True', message: 'as the test says' }));
      const status = { conditions, startTime: now, ...(end === 'Complete' && { completionTime: now }) };
      return admin.merge(job, { status }, { subresource: 'status' });
    },

    untilRemade: (job) => cluster.untilObject(job, ({ metadata }) => metadata.uid !== job.metadata.uid),
    uidOf: async (object) => (await admin.get(object))?.metadata.uid,

    /** Waits for a reason, and returns the message. */
    async untilReason(type, reason) {
      const status = ['Completed', 'NotRequired'].includes(reason) ? 'True' : 'False';
      return conditionOf(await cluster.untilCondition(frontend, type, status, reason), type).message;
    },

    /** For showing that something does not happen. */
    untilQuiet: () => cluster.audit.untilQuiet({ namespace }),

    async warnings() {
      return (await admin.list('v1', 'Event', namespace)).map(({ reason }) => reason);
    },
  };
  await admin.create({ ...environment, spec: { sso: 'https://sso.example', ...settings } });
  await admin.create({ ...site.akamai, stringData: AKAMAI });
  return site;
}

export const ownerOf = ({ apiVersion, kind, metadata: { name, uid } }) => [
  { apiVersion, kind, name, uid, controller: true },
];

/** A Job in frontend-operator's form. */
export function shellJob(ref, { owner, configMap = ref.metadata.namespace } = {}) {
  const annotations = { 'frontend-image': IMAGE, 'valpop-image': PUSHING.valpopImage };
  const pod = {
    restartPolicy: 'Never',
    volumes: [{ name: 'mounted', configMap: { name: configMap } }],
    containers: [{ name: 'main', image: 'registry.example/main:1', command: ['/bin/bash', '-c', 'true'] }],
  };
  const owned = owner && { labels: { frontend: owner.metadata.name }, ownerReferences: ownerOf(owner) };
  return {
    ...ref,
    metadata: { ...ref.metadata, ...owned },
    spec: { template: { metadata: { annotations }, spec: pod } },
  };
}

// What the API server fills in. frontend-operator wrote by Update, so it owns these although it never set them.
import { sameJson } from '@tessera/objects';

/** By the name of the field, within the kinds that Tessera makes. */
const DEFAULTS = new Map<string, unknown[]>(
  Object.entries({
    // Deployment
    progressDeadlineSeconds: [600],
    revisionHistoryLimit: [10],
    strategy: [{ type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: '25%' } }],
    // Pod
    defaultMode: [420],
    dnsPolicy: ['ClusterFirst'],
    restartPolicy: ['Always'],
    schedulerName: ['default-scheduler'],
    terminationGracePeriodSeconds: [30],
    terminationMessagePath: ['/dev/termination-log'],
    terminationMessagePolicy: ['File'],
    // Probe
    failureThreshold: [3],
    periodSeconds: [10],
    scheme: ['HTTP'],
    successThreshold: [1],
    timeoutSeconds: [1],
    // Job
    backoffLimit: [6],
    completionMode: ['NonIndexed'],
    manualSelector: [false],
    parallelism: [1],
    podReplacementPolicy: ['TerminatingOrFailed'],
    suspend: [false],
    // Service and Secret
    internalTrafficPolicy: ['Cluster'],
    protocol: ['TCP'],
    sessionAffinity: ['None'],
    type: ['ClusterIP', 'Opaque'],
    // HTTPRoute
    group: ['', 'gateway.networking.k8s.io'],
    kind: ['Service', 'Gateway'],
    weight: [1],
    // ServiceMonitor, as the Go types write it
    bearerTokenSecret: [{ key: '' }, { key: '', name: '' }],
  }),
);

/** Chosen by the server, or by Kubernetes' own controllers. */
const ASSIGNED =
  /^(clusterIPs?|ipFamilies|ipFamilyPolicy|deployment\.kubernetes\.io\/revision|(batch\.kubernetes\.io\/)?(controller-uid|job-name))$/;

/** Whether the field would have this value again if nobody set it. */
export function isServerDefault(parent: Record<string, unknown>, key: string): boolean {
  const value = parent[key];
  if (key === 'imagePullPolicy') return value === pullPolicyFor(String(parent.image));
  return ASSIGNED.test(key) || (DEFAULTS.get(key)?.some((one) => sameJson(one, value)) ?? false);
}

function pullPolicyFor(image: string): string {
  const [, tag, digest] = /(?::([\w.-]+))?(@.*)?$/.exec(image) ?? [];
  return tag === 'latest' || (!tag && !digest) ? 'Always' : 'IfNotPresent';
}

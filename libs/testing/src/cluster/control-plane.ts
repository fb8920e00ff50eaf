import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { get } from 'node:https';
import { totalmem } from 'node:os';
import { Client, tokenConnection } from '@tessera/kube';
import { type Certificate, loopbackCertificate } from './certificate';
import type { Daemon } from './daemon';
import { programPath } from './programs/install';
import type { Site } from './site';

export const SYSTEM_NAMESPACE = 'tessera-system';

export interface ControlPlane {
  server: string;
  /** An administrator's. */
  token: string;
  kubeconfig: string;
  client: Client;
  /** The API server's, and good for any other server on 127.0.0.1. */
  tls: Certificate;
  caFile: string;
  auditLog: string;
  etcd: Daemon;
  apiServer: Daemon;
}

const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived'],
  rules: [{ level: 'Metadata', userGroups: [`system:serviceaccounts:${SYSTEM_NAMESPACE}`] }],
};

const KUBERNETES_CONTROLLERS =
  'garbagecollector,namespace,deployment,replicaset,serviceaccount,clusterrole-aggregation';

/** Trades memory for a good part of the CPU that a start takes, as long as the machine has plenty. */
const LAZY_COLLECTOR = { GOGC: '300', GOMEMLIMIT: String(Math.round(totalmem() * 0.4)) };

export function kubeconfigFor(server: string, ca: string, token: string): object {
  const name = 'tessera-local';
  const authority = Buffer.from(ca).toString('base64');
  return {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster: { server, 'certificate-authority-data': authority } }],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  };
}

async function etcdOn(site: Site, url: string): Promise<Daemon> {
  const peer = `http://127.0.0.1:${await site.port()}`;
  // etcd refuses to start when a variable of the user's repeats one of its flags.
  const inherited = Object.keys(process.env).filter((name) => name.startsWith('ETCD_'));
  return site.daemon('etcd', {
    program: await programPath('etcd'),
    args: [
      `--data-dir=${site.path('etcd')}`,
      `--listen-client-urls=${url}`,
      `--advertise-client-urls=${url}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
      '--unsafe-no-fsync',
      // Up to ten minutes of history are kept, and a benchmark can write the default 2 GiB in that time.
      `--quota-backend-bytes=${8 * 2 ** 30}`,
      // A lone member still waits out an election before it serves.
      '--heartbeat-interval=20',
      '--election-timeout=100',
    ],
    env: {
      ...Object.fromEntries(inherited.map((name) => [name, undefined])),
      ...(process.arch === 'arm64' && { ETCD_UNSUPPORTED_ARCH: 'arm64' }),
    },
    ready: async () => (await fetch(`${url}/health`, { signal: AbortSignal.timeout(5000) })).ok,
  });
}

/** Starts etcd and kube-apiserver. */
export async function startControlPlane(site: Site, apiServerArgs: string[]): Promise<ControlPlane> {
  const etcdUrl = `http://127.0.0.1:${await site.port()}`;
  const etcd = await etcdOn(site, etcdUrl);
  const [tls] = await Promise.all([loopbackCertificate(), etcd.start()]);

  const port = await site.port();
  const server = `https://127.0.0.1:${port}`;
  const token = randomBytes(24).toString('hex');
  const client = new Client(tokenConnection({ server, ca: tls.cert, token }), { userAgent: 'tessera-local' });
  const caFile = site.write('ca.crt', tls.cert);
  const auditLog = site.write('audit.log', '');
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const signingKey = site.write(
    'accounts.key',
    privateKey.export({ type: 'sec1', format: 'pem' }).toString(),
  );
  const apiServer = site.daemon('kube-apiserver', {
    program: await programPath('kube-apiserver'),
    args: [
      `--etcd-servers=${etcdUrl}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      `--secure-port=${port}`,
      '--endpoint-reconciler-type=none',
      '--service-cluster-ip-range=10.96.0.0/16',
      `--tls-cert-file=${caFile}`,
      `--tls-private-key-file=${site.write('server.key', tls.key)}`,
      `--token-auth-file=${site.write('tokens.csv', `${token},admin,admin,system:masters\n`)}`,
      '--authorization-mode=RBAC',
      '--service-account-issuer=https://kubernetes.default.svc',
      `--service-account-key-file=${signingKey}`,
      `--service-account-signing-key-file=${signingKey}`,
      `--audit-policy-file=${site.write('audit-policy.json', AUDIT_POLICY)}`,
      `--audit-log-path=${auditLog}`,
      // Readers of the audit log expect one file, so it must never rotate.
      '--audit-log-maxsize=1000000',
      '--enable-priority-and-fairness=false',
      '--profiling=false',
      ...apiServerArgs,
    ],
    env: LAZY_COLLECTOR,
    ready: () => answersReady(server, tls.cert),
  });
  await apiServer.start();
  const kubeconfig = site.write('kubeconfig', kubeconfigFor(server, tls.cert, token));
  return { server, token, kubeconfig, client, tls, caFile, auditLog, etcd, apiServer };
}

function answersReady(server: string, ca: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const options = { ca, agent: false, signal: AbortSignal.timeout(10_000) };
    get(`${server}/readyz`, options, (reply) => resolve(reply.resume().statusCode === 200)).on(
      'error',
      reject,
    );
  });
}

export async function controllerManagerOn(site: Site, plane: ControlPlane, jobs: boolean): Promise<Daemon> {
  return site.daemon('kube-controller-manager', {
    program: await programPath('kube-controller-manager'),
    args: [
      `--kubeconfig=${plane.kubeconfig}`,
      '--leader-elect=false',
      '--secure-port=0',
      `--controllers=${KUBERNETES_CONTROLLERS}${jobs ? ',job' : ''}`,
      '--kube-api-qps=1000',
      '--kube-api-burst=2000',
    ],
    env: LAZY_COLLECTOR,
    ready: () =>
      plane.client.request({ method: 'GET', path: '/api/v1/namespaces/default/serviceaccounts/default' }),
  });
}

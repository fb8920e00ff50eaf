import type { V1EnvVar, V1PodSpec } from '@kubernetes/client-node';
import {
  type Failure,
  type FrontendEnvironment,
  type S3Result,
  type S3Settings,
  callsForProxy,
  kubeLinterAnnotation,
  literal,
  ports,
  proxyLabels,
  proxyName,
  proxyObjectMeta,
  s3SecretData,
  s3SecretEnv,
  withPodSecurity,
} from '@tessera/frontend-api';
import {
  type Deployment,
  Deployments,
  type Secret,
  Secrets,
  Services,
  type Step,
  canonicalJson,
  sha256,
  typeOf,
} from '@tessera/objects';
import { type LiveDeployment, applyDeployment } from './deployment';
import { httpService } from './service';
import { certFile, certMount, certVolume, keyFile, probeScheme } from './tls';

const secretName = 'reverse-proxy-s3';

/** What the cluster has. Leave it out to plan for one that has nothing but the namespace. */
export interface LiveProxy extends LiveDeployment {
  namespaceMissing?: boolean;
}

export interface ProxyPlan {
  steps: Step[];
  failure?: Failure;
}

/** The reverse proxy that serves an environment's pushed assets from S3. */
export function planProxy(environment: FrontendEnvironment, s3: S3Result, live: LiveProxy = {}): ProxyPlan {
  if (!callsForProxy(environment)) return { steps: [] };
  const name = proxyName(environment);
  if (live.namespaceMissing) {
    const message = `the reverse proxy runs in namespace ${name.namespace}, which does not exist; create it`;
    return { steps: [], failure: { reason: 'NamespaceNotFound', message } };
  }

  const body = httpService(
    proxyObjectMeta(environment),
    proxyLabels(environment),
    { http: ports.proxy },
    environment,
  );
  const service: Step = { action: 'apply', kind: Services, body };
  if ('failure' in s3) {
    const steps: Step[] = [
      { action: 'keep', kind: Secrets, name: { ...name, name: secretName } },
      { action: 'keep', kind: Deployments, name },
      service,
    ];
    return { steps, failure: s3.failure };
  }

  const secret: Secret = {
    ...typeOf(Secrets),
    metadata: proxyObjectMeta(environment, secretName),
    data: s3SecretData(s3.settings),
  };
  const deployment = applyDeployment(proxyDeployment(environment, s3.settings, secret), live);
  return {
    steps: [
      { action: 'apply', kind: Secrets, body: secret },
      { ...deployment, needsPrevious: true },
      service,
    ],
  };
}

function proxyDeployment(environment: FrontendEnvironment, s3: S3Settings, secret: Secret): Deployment {
  const labels = proxyLabels(environment);
  // Pods read a Secret only as they start. The UID keeps equal keys in two environments from showing as equal.
  const credentials = sha256(canonicalJson([environment.metadata.uid, secret.data]));
  return {
    ...typeOf(Deployments),
    metadata: { ...proxyObjectMeta(environment), annotations: kubeLinterAnnotation },
    spec: {
      replicas: 3,
      strategy: { type: 'RollingUpdate', rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } },
      selector: { matchLabels: labels },
      template: {
        metadata: { labels, annotations: { 'tessera.dev/secret-hash': credentials } },
        spec: withPodSecurity(proxyPod(environment, s3), environment),
      },
    },
  };
}

function proxyPod(environment: FrontendEnvironment, s3: S3Settings): V1PodSpec {
  const { ssl, reverseProxyImage } = environment.spec ?? {};
  const { name } = proxyName(environment);
  const httpGet = { path: '/healthz', port: ports.proxy, scheme: probeScheme(environment) };
  return {
    containers: [
      {
        name,
        image: reverseProxyImage,
        ports: [{ name: 'http', containerPort: ports.proxy, protocol: 'TCP' }],
        env: variables(environment, s3),
        resources: { requests: { cpu: '250m', memory: '256Mi' }, limits: { cpu: '500m', memory: '512Mi' } },
        livenessProbe: { httpGet, initialDelaySeconds: 10, periodSeconds: 30, failureThreshold: 3 },
        readinessProbe: { httpGet, initialDelaySeconds: 5, periodSeconds: 10 },
        ...(ssl && { volumeMounts: [certMount] }),
      },
    ],
    ...(ssl && { volumes: [certVolume(name)] }),
  };
}

function variables({ spec }: FrontendEnvironment, s3: S3Settings): V1EnvVar[] {
  const plain = (values: Record<string, string>) =>
    Object.entries(values).map(([name, value]) => ({ name, value: literal(value) }));
  return [
    ...plain({
      SERVER_PORT: String(ports.proxy),
      MINIO_UPSTREAM_URL: `${s3.port === '443' ? 'https' : 'http'}://${s3.endpoint}:${s3.port}`,
      AWS_REGION: s3.region,
      BUCKET_PATH_PREFIX: s3.bucket,
      SPA_ENTRYPOINT_PATH: spec?.reverseProxySPAEntrypointPath || '/index.html',
      LOG_LEVEL: spec?.reverseProxyLogLevel || 'DEBUG',
    }),
    ...s3SecretEnv(secretName),
    ...(spec?.ssl ? plain({ TLS_CERT_FILE: certFile, TLS_KEY_FILE: keyFile }) : []),
  ];
}

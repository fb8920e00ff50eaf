import { type Flag, flagNames } from '@tessera/runtime';
import { z } from 'zod';
import type { ChartPart } from './chart-part';
import { flagsOf } from './needs';

// Helm reads these patterns as RE2, so they use no lookaround.
const LABEL = '[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?';
const NATS_ADDRESS = '(nats|tls)://[^@,/\\s]+';

const matching = (pattern: string): z.ZodString => z.string().regex(new RegExp(`^(${pattern})$`));
const texts = z.array(z.string());
const textMap = z.record(z.string(), z.string());
/** Parts of Kubernetes' own objects, which the API server checks. */
const passedOn = z.looseObject({});
const namespace = matching(LABEL);
const optionalName = matching('([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?');
const secretKey = z.strictObject({ name: optionalName, key: matching('[-._a-zA-Z0-9]+') });
const port = z.int().min(1).max(65_535);
const duration = matching('([0-9]+(\\.[0-9]+)?(ms|s|m|h))+');
const bytes = matching('[0-9]+(\\.[0-9]+)?(k|M|G|T|Ki|Mi|Gi|Ti)?');
const amounts = z.looseObject({
  cpu: z.union([matching('[0-9]*\\.?[0-9]+m?'), z.number().min(0)]).optional(),
  memory: z.union([bytes, z.int().min(0)]).optional(),
});
const rule = z
  .strictObject({ apiGroups: texts, resources: texts, resourceNames: texts.optional(), verbs: texts.min(1) })
  .meta({ id: 'rule' });

const pod = {
  resources: z.strictObject({ requests: amounts, limits: amounts }).partial().meta({ id: 'resources' }),
  podLabels: textMap,
  podAnnotations: textMap,
  podSecurityContext: passedOn,
  priorityClassName: optionalName,
  nodeSelector: textMap,
  tolerations: z.array(passedOn),
  affinity: passedOn,
};

const sections = {
  image: z.strictObject({
    registry: matching('[-a-zA-Z0-9._]+(:[0-9]+)?(/[-a-z0-9._]+)*'),
    tag: matching('(\\w[-\\w.]{0,127})?'),
    digest: matching('(sha256:[0-9a-f]{64})?'),
    pullPolicy: z.enum(['Always', 'IfNotPresent', 'Never']),
  }),
  podDisruptionBudget: z.strictObject({
    enabled: z.boolean(),
    maxUnavailable: z.union([z.int().min(0), matching('(100|[0-9]{1,2})%')]),
  }),
  autoscaling: z.strictObject({
    enabled: z.boolean(),
    minReplicas: z.int().min(1),
    maxReplicas: z.int().min(1),
    targetCPUUtilizationPercentage: z.int().min(0),
    // Optional, as `helm upgrade --reuse-values` brings the defaults of a chart that may lack them.
    targetMemoryUtilizationPercentage: z.int().min(0).optional(),
    targetQueueBacklog: z.int().min(0).optional(),
    extraMetrics: z.array(passedOn).optional(),
    behavior: z.strictObject({ scaleUp: passedOn, scaleDown: passedOn }).partial().optional(),
  }),
  networkPolicy: z.strictObject({
    enabled: z.boolean(),
    metricsFrom: z.array(passedOn),
    restrictEgress: z.boolean(),
    apiServerPorts: z.array(port).min(1),
    extraEgress: z.array(passedOn),
  }),
};

const defaults = z.strictObject({
  ...pod,
  ...sections,
  replicas: z.int().min(0),
  logLevel: z.enum(['debug', 'info', 'warn', 'error']),
  topologySpreadConstraints: z.array(passedOn),
  serviceAccountAnnotations: textMap,
  env: z.array(
    z.strictObject({ name: z.string().min(1), value: z.string().optional(), valueFrom: passedOn.optional() }),
  ),
  volumes: z.array(passedOn),
  volumeMounts: z.array(passedOn),
});

const overrides = defaults
  .extend(Object.fromEntries(Object.entries(sections).map(([key, section]) => [key, section.partial()])))
  .partial()
  .extend({ enabled: z.boolean().optional(), extraRules: z.array(rule).optional() });

const certificate = z.strictObject({
  source: z.enum(['chart', 'cert-manager', 'secret']),
  existingSecret: optionalName,
  issuerRef: z.strictObject({ name: z.string(), kind: z.string(), group: z.string() }).partial(),
});

/** What a controller's chart/schema.yaml may name in a `$ref`. */
const SHAPES: Record<string, z.ZodType> = {
  namespace,
  optionalName,
  secretKey,
  port,
  duration,
  bytes,
  texts,
  textMap,
  webhookCertificate: certificate.extend({
    caBundle: matching('(\\s*-----BEGIN CERTIFICATE-----[\\s\\S]+)?'),
  }),
};

/** The chart works these out from other values, and its probes, Services and mounts depend on them. */
const CHART_FLAGS = [
  ...['kubeconfig', 'metrics-bind-address', 'health-probe-bind-address', 'replica-id', 'lease-namespace'],
  ...[
    'log-level',
    'nats-url',
    'nats-user',
    'nats-creds-file',
    'nats-ca-file',
    'nats-cert-file',
    'nats-key-file',
  ],
];

function jsonSchemaOf(type: z.ZodType): object {
  return z.toJSONSchema(type, {
    target: 'draft-7',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
}

/** Puts the shared shapes in the place of their names. */
function inlined(schema: object, file: string): Record<string, unknown> {
  return JSON.parse(JSON.stringify(schema), (_key, value: { $ref?: string } | null) => {
    if (value?.$ref === undefined) return value;
    const { $ref, ...rest } = value;
    const shape = SHAPES[$ref];
    if (!shape) throw new Error(`${file}: $ref ${$ref} is none of ${Object.keys(SHAPES).join(', ')}`);
    return { ...jsonSchemaOf(shape), $schema: undefined, ...rest };
  }) as Record<string, unknown>;
}

/** A flag parses text, so its type in YAML is told by its default. */
function flagValue({ schema, toggle, default: fallback = '' }: Flag): z.ZodType {
  if (toggle) return z.boolean();
  if (schema instanceof z.ZodEnum) return schema;
  if (/^\d+$/.test(fallback)) return z.int().min(schema.safeParse('0').success ? 0 : 1);
  return duration.safeParse(fallback).success ? duration : z.string();
}

function controller({ app, folder, schema, defaults: given }: ChartPart): z.ZodType {
  const wired = [...CHART_FLAGS, ...schema.wiredFlags];
  const flags = Object.entries(flagsOf(app))
    .filter(([, flag]) => !flag.secret)
    .map(([key, flag]) => [flagNames(key, flag).name, flagValue(flag)] as const)
    .filter(([name]) => !wired.includes(name));
  // Metadata is copied into the JSON Schema as it is. A value that has a default may not be taken away.
  const own = Object.entries(schema.values).map(([key, value]) => {
    const type = z.unknown().meta(inlined(value, `${folder}/schema.yaml`));
    return [key, key in given ? type : type.optional()] as const;
  });
  const values = overrides.extend({
    ...Object.fromEntries(own),
    flags: z.strictObject(Object.fromEntries(flags)).partial().optional(),
  });
  const unknown = Object.keys(given).find((key) => !(key in values.shape));
  if (unknown)
    throw new Error(`${folder}/values.yaml has ${unknown}, so schema.yaml must have values.${unknown}`);
  return own.length > 0 ? values : values.optional();
}

const nats = z.strictObject({
  mode: z.enum(['bundled', 'external', 'none']),
  bundled: z.strictObject({
    ...pod,
    image: matching('\\S+'),
    existingSecret: optionalName,
    tls: certificate.extend({ enabled: z.boolean() }),
    persistence: z.strictObject({ enabled: z.boolean(), size: bytes, storageClassName: optionalName }),
    networkPolicy: z.strictObject({ enabled: z.boolean(), extraFrom: z.array(passedOn) }),
  }),
  external: z.strictObject({
    url: matching(`(${NATS_ADDRESS}(,${NATS_ADDRESS})*)?`),
    auth: z.enum(['password', 'token', 'creds', 'none']),
    existingSecret: optionalName,
    ca: secretKey,
    clientCertificate: optionalName,
  }),
});

const labelled = z.strictObject({ enabled: z.boolean(), labels: textMap });

/** The JSON Schema of the chart's values.yaml, which says what each value means. */
export function valuesSchema(parts: readonly ChartPart[]): object {
  const values = z.strictObject({
    global: passedOn.optional(),
    only: z.array(z.enum(['shared', ...parts.map(({ app }) => app.name)])),
    crds: z.strictObject({ install: z.boolean() }),
    imagePullSecrets: z.array(z.strictObject({ name: z.string() })),
    defaults,
    controllers: z.strictObject(Object.fromEntries(parts.map((part) => [part.app.name, controller(part)]))),
    s3: z.strictObject({
      existingSecret: optionalName,
      bucket: z.string(),
      region: z.string(),
      endpoint: z.string(),
      port: z.union([port, matching('[0-9]{0,5}')]),
      pushPort: z.union([port, matching('[0-9]{0,5}')]).optional(),
    }),
    nats,
    monitoring: z.strictObject({
      serviceMonitors: labelled.extend({ interval: matching('[0-9]+(s|m)') }),
      rules: labelled,
      dashboard: labelled,
    }),
  });
  return jsonSchemaOf(values);
}

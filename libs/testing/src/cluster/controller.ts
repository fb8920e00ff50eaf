import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Admin, Ref } from './admin';
import { SYSTEM_NAMESPACE, kubeconfigFor } from './control-plane';
import { type Command, Daemon, fetchText } from './daemon';
import { type Extras, PLACEHOLDERS, setUpLocally } from './local-setup';
import type { ClusterParts } from './parts';
import { shippedRoles } from './shipped';

export interface Launch {
  /** They come last, so they override the cluster's own. */
  args?: string[];
  env?: NodeJS.ProcessEnv;
  /** Reach the API server through this proxy, which must serve the cluster's certificate. */
  via?: { url: string };
  /** Default: `dist/<name>.mjs`. */
  bundle?: string;
}

export interface ControllerOptions extends Launch {
  /** ClusterRoles and Roles to bind, in place of those that the chart ships. */
  roles?: Ref[];
}

export type LogLine = Record<string, unknown>;

/** One replica of a controller. It keeps its replica id and its port across restarts. */
export class Controller extends Daemon {
  constructor(
    readonly name: string,
    readonly replicaId: string,
    readonly url: string,
    logFile: string,
    private readonly commandFor: (launch: Launch) => Command,
    private readonly afterStart: Extras['afterStart'],
  ) {
    super(replicaId, logFile, commandFor({}));
  }

  /** From the next start on, use these in place of those that it was added with. */
  configure(launch: Launch): this {
    this.command = this.commandFor(launch);
    return this;
  }

  override async untilReady(seconds?: number): Promise<void> {
    await super.untilReady(seconds);
    await this.afterStart?.();
  }

  isReady(): Promise<boolean> {
    return fetchText(`${this.url}/readyz`).then(
      () => true,
      () => false,
    );
  }

  metrics(): Promise<string> {
    return fetchText(`${this.url}/metrics`);
  }

  /** The sum of a metric's samples that have these labels. */
  async metric(name: string, labels: Record<string, string> = {}): Promise<number> {
    const pairs = Object.entries(labels).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
    return (await this.metrics())
      .split('\n')
      .filter((line) => line.startsWith(`${name}{`) || line.startsWith(`${name} `))
      .filter((line) => pairs.every((pair) => line.includes(`{${pair}`) || line.includes(`,${pair}`)))
      .reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(' '))), 0);
  }

  /** Its JSON log, over all its runs. */
  logs(): LogLine[] {
    const lines = this.output().split('\n').slice(0, -1);
    return lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line) as LogLine);
  }
}

/** Creates `tessera-<app>`, binds the roles to it, and returns a token for it. */
export async function createAccount(admin: Admin, app: string, roles: Ref[]): Promise<string> {
  const metadata = { name: `tessera-${app}`, namespace: SYSTEM_NAMESPACE };
  const account = await admin.apply({ apiVersion: 'v1', kind: 'ServiceAccount', metadata });
  for (const role of roles) {
    const { apiVersion, kind } = role;
    const { name, namespace = kind === 'Role' ? SYSTEM_NAMESPACE : undefined } = role.metadata;
    await admin.apply({ ...role, metadata: { ...role.metadata, namespace } });
    if (kind !== 'Role' && kind !== 'ClusterRole') continue;
    await admin.apply({
      apiVersion,
      kind: `${kind}Binding`,
      metadata: { name, namespace },
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind, name },
      subjects: [{ kind: 'ServiceAccount', ...metadata }],
    });
  }
  const { status } = await admin.client.request<{ status: { token: string } }>({
    method: 'POST',
    path: await admin.path(account, 'token'),
    body: { spec: { expirationSeconds: 365 * 86_400 } },
  });
  return status.token;
}

export async function prepareController(
  cluster: ClusterParts,
  name: string,
  replica: number,
  options: ControllerOptions,
): Promise<Controller> {
  const { root, site, plane } = cluster;
  const { bundle = join(root, 'dist', `${name}.mjs`), roles = shippedRoles(name, root) } = options;
  if (!existsSync(bundle))
    throw new Error(`${bundle} is missing. Run \`npm run build\`, or pass \`bundle\`.`);
  const token = await createAccount(cluster.admin, name, roles);
  const extras = await setUpLocally(cluster, name, replica);
  const address = `127.0.0.1:${await site.port()}`;
  const id = `${name}-${replica}`;
  const placeholders = Object.entries(PLACEHOLDERS).filter(
    ([variable]) => process.env[variable] === undefined,
  );

  const commandFor = (launch: Launch): Command => {
    const { args = [], env, via } = { ...options, ...launch };
    const kubeconfig = kubeconfigFor(via?.url ?? plane.server, plane.tls.cert, token);
    return {
      program: process.execPath,
      args: [
        // As in deploy/Dockerfile.
        '--max-semi-space-size=4',
        '--heap-growing-percent=50',
        launch.bundle ?? bundle,
        `--kubeconfig=${site.write(`${id}.kubeconfig`, kubeconfig)}`,
        `--metrics-bind-address=${address}`,
        `--health-probe-bind-address=${address}`,
        `--replica-id=${id}`,
        ...(cluster.options.nats ? [`--nats-url=${cluster.nats.url}`] : []),
        ...(extras.args ?? []),
        ...(cluster.options.args?.[name] ?? []),
        ...args,
      ],
      env: {
        MALLOC_ARENA_MAX: '1',
        ...Object.fromEntries(placeholders),
        ...extras.env,
        ...cluster.options.env,
        ...env,
      },
      ready: () => fetchText(`http://${address}/readyz`).then(() => true),
    };
  };
  return site.adopt(
    new Controller(name, id, `http://${address}`, site.logFile(id), commandFor, extras.afterStart),
  );
}

import { readFileSync } from 'node:fs';
import { Agent, type RequestOptions } from 'node:https';
import { isDeepStrictEqual } from 'node:util';
import { type Certificates, KEEP_ALIVE, agentFor } from './agent';
import { type Credential, ExecPlugin } from './exec-plugin';
import { type FullCluster, type FullUser, addFile, kubeconfigFiles } from './kubeconfig';
import { type Overrides, applyOverrides, impersonationHeaders } from './overrides';
import { proxyFor } from './proxy';

/** Where the API server is, and how to be let in. */
export interface Connection {
  server: string;
  /** The context's namespace, or the pod's. */
  namespace?: string;
  /** TLS settings and credentials. Asked for on every request, so that tokens can rotate. */
  requestOptions(): Promise<RequestOptions>;
  /** Told that the server answered 401 to these options. True if asking again may give better ones. */
  unauthorized?(sent: RequestOptions): boolean;
}

export interface ConnectionOptions extends Overrides {
  /** Defaults to `KUBECONFIG`, then `~/.kube/config`, then the pod's service account. */
  kubeconfig?: string;
  context?: string;
}

/** How long the files that a kubeconfig names are taken to be as they were read. */
const REREAD_MS = 1000;

/** Without a scheme, kubectl speaks TLS only if the entry has a setting for it. */
function serverOf(cluster: FullCluster, user: FullUser): string {
  const tls = cluster.caFile || cluster.caData || cluster.skipTLSVerify || user.certFile || user.certData;
  const server = cluster.server.includes('://')
    ? cluster.server
    : `${tls ? 'https' : 'http'}://${cluster.server}`;
  if (!/^https?:$/.test(URL.parse(server)?.protocol ?? ''))
    throw new Error(`the API server's address must be a URL or host:port: ${cluster.server}`);
  return server;
}

/** As in kubectl, any other credential wins over a plugin. */
function pluginOf(cluster: FullCluster, user: FullUser): ExecPlugin | undefined {
  if (!user.plugin || user.token || user.authProvider || user.username || user.certFile || user.certData)
    return undefined;
  if (!user.plugin.command) throw new Error("the exec of the kubeconfig's user has no command");
  return new ExecPlugin(user.plugin, () => ({
    server: cluster.server,
    'tls-server-name': cluster.tlsServerName,
    'insecure-skip-tls-verify': cluster.skipTLSVerify || undefined,
    'certificate-authority-data': cluster.caFile ? readFileSync(cluster.caFile, 'base64') : cluster.caData,
    'proxy-url': cluster.proxyUrl,
    'disable-compression': cluster.disableCompression || undefined,
    config: cluster.pluginConfig ?? null,
  }));
}

export async function loadConnection({
  kubeconfig,
  context,
  ...overrides
}: ConnectionOptions = {}): Promise<Connection> {
  // Loaded on demand: the package is large, and offline commands never need it.
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  const config = new KubeConfig();
  const files = kubeconfigFiles(kubeconfig);
  for (const file of files) addFile(config, new KubeConfig(), file);
  const inCluster = files.length === 0 && !overrides.server;
  if (inCluster) {
    if (!process.env.KUBERNETES_SERVICE_HOST) {
      throw new Error('no cluster to connect to: pass --kubeconfig or set KUBECONFIG');
    }
    config.loadFromCluster();
  }
  if (context) config.setCurrentContext(context);
  applyOverrides(config, overrides);

  const cluster: FullCluster | null = config.getCurrentCluster();
  if (!cluster)
    throw new Error(`the kubeconfig has no cluster for the context "${config.currentContext ?? ''}"`);
  const user: FullUser = config.getCurrentUser() ?? { name: '' };
  const server = serverOf(cluster, user);
  const url = new URL(server);
  // A pod's proxy variables are for what lies outside its cluster.
  const proxy = proxyFor(url, cluster.proxyUrl, inCluster ? {} : process.env);
  // The agent sees to these, and `KubeConfig` would set up its own for every request.
  config.clusters = [{ ...cluster, server, proxyUrl: undefined, tlsServerName: undefined }];
  const impersonation = impersonationHeaders(overrides, user.impersonation);
  const plugin = pluginOf(cluster, user);
  const issued = new WeakMap<RequestOptions, Credential>();
  let pool: { certificates: Certificates; agent: ReturnType<typeof agentFor> } | undefined;
  let latest: { credential?: Credential; until: number; options: Promise<RequestOptions> } | undefined;

  /** A new certificate gets new connections, and the old ones end once they are idle. */
  function agentWith(certificates: Certificates): ReturnType<typeof agentFor> {
    if (!pool || !isDeepStrictEqual(pool.certificates, certificates))
      pool = { certificates, agent: agentFor(url, cluster?.tlsServerName, proxy, certificates) };
    return pool.agent;
  }

  async function optionsWith(credential: Credential | undefined): Promise<RequestOptions> {
    // Like kubectl, send no credential in the clear. Such a server is usually `kubectl proxy`, which adds its own.
    if (url.protocol === 'http:') return { agent: await agentWith({}), headers: impersonation };
    const stored: RequestOptions = {};
    await config.applyToHTTPSOptions(stored);
    const { ca, cert, key, ...rest } = stored;
    // A token file usually ends in a newline, which a header cannot hold.
    const headers = Object.entries({
      ...stored.headers,
      ...(credential?.token && { authorization: `Bearer ${credential.token}` }),
    }).map(([name, value]) => [name, String(value).trim()] as const);
    const identity = credential?.cert ? { cert: credential.cert, key: credential.key } : { cert, key };
    const options = {
      ...rest,
      headers: { ...Object.fromEntries(headers), ...impersonation },
      agent: await agentWith({ ca, ...identity }),
    };
    if (credential) issued.set(options, credential);
    return options;
  }

  return {
    server,
    namespace: config.getContextObject(config.currentContext)?.namespace,
    async requestOptions() {
      const credential = url.protocol === 'http:' ? undefined : await plugin?.credential();
      const now = performance.now();
      if (!latest || latest.credential !== credential || latest.until < now)
        latest = { credential, until: now + REREAD_MS, options: optionsWith(credential) };
      return latest.options;
    },
    unauthorized(sent) {
      latest = undefined;
      const credential = issued.get(sent);
      if (credential) plugin?.discard(credential);
      return credential !== undefined;
    },
  };
}

/** A connection from a bearer token, without a kubeconfig. */
export function tokenConnection({
  server,
  ca,
  token,
}: {
  server: string;
  ca: string | Buffer;
  token: string;
}): Connection {
  const options = { ca, agent: new Agent(KEEP_ALIVE), headers: { authorization: `Bearer ${token}` } };
  return { server, requestOptions: () => Promise.resolve(options) };
}

import type { LocalCluster } from './cluster';
import { setUpNamespaces } from './namespaces';

/** What one replica needs on the local cluster, beyond the flags that every controller takes. */
export interface Extras {
  args?: string[];
  env?: NodeJS.ProcessEnv;
  /** Runs whenever the replica has become ready, so it must bear repeating. */
  afterStart?: () => Promise<unknown>;
}

/** Called once per replica, before its first start. `cluster.site` gives it files and ports. */
type Setup = (cluster: LocalCluster, replica: number) => Extras | Promise<Extras>;

export const APPS: Record<string, Setup> = {
  policy: () => ({ env: { WATCH_NAMESPACE: undefined } }),
  consul: (cluster) => ({
    args: ['--datacenter=dc1'],
    env: {
      // The user's shell may be set up for a real Consul, which the examples must never reach.
      ...Object.fromEntries(
        Object.keys(process.env).flatMap((name) => (name.startsWith('CONSUL_') ? [[name, undefined]] : [])),
      ),
      ...(cluster.options.consul && { CONSUL_HTTP_ADDR: cluster.consul.url }),
    },
  }),
  namespaces: setUpNamespaces,
};

/** For those of the asset store's settings that are unset. Nothing connects to it: no Job really runs. */
export const PLACEHOLDERS = {
  PUSHCACHE_AWS_ACCESS_KEY_ID: 'placeholder-key-id',
  PUSHCACHE_AWS_SECRET_ACCESS_KEY: 'placeholder-secret-key',
  PUSHCACHE_AWS_BUCKET_NAME: 'frontend',
  PUSHCACHE_AWS_REGION: 'us-east-1',
  PUSHCACHE_AWS_ENDPOINT: 'assets.invalid',
  PUSHCACHE_AWS_PORT: '9000',
};

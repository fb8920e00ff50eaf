import { conditionOf } from '@tessera/objects';

export const FINALIZER = 'finalizers.consul.hashicorp.com';
export const MIGRATE = { annotations: { 'consul.hashicorp.com/migrate-entry': 'true' } };

export const resource = (kind, name, spec, metadata = {}) => ({
  apiVersion: 'consul.hashicorp.com/v1alpha1',
  kind,
  metadata: { name, ...(kind !== 'RateLimit' && { namespace: 'default' }), ...metadata },
  spec,
});

export const defaults = (name, protocol = 'http', metadata = {}) =>
  resource('ServiceDefaults', name, { protocol }, metadata);

export const syncedOf = (object) => conditionOf(object, 'Synced');

export const consulCrds = (shipped) =>
  shipped.filter(({ metadata }) => metadata.name.endsWith('.hashicorp.com'));

export function gate() {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  return { held, release };
}

/** The steps that the tests share. */
export function stepsOn(cluster) {
  const untilSynced = (ref, status = 'True', reason = undefined) =>
    cluster.untilCondition(ref, 'Synced', status, reason);
  return {
    untilSynced,
    async applied(object, status = 'True', reason = undefined) {
      await cluster.admin.apply(object);
      return untilSynced(object, status, reason);
    },
    async deleted(ref) {
      await cluster.admin.delete(ref);
      await cluster.untilGone(ref);
    },
  };
}

/** A real Consul, as a person would use it by hand. */
export function byHand(url, headers = {}) {
  const call = async (method, path, body = undefined) => {
    const reply = await fetch(`${url()}/v1/${path}`, { method, headers, body: body && JSON.stringify(body) });
    if (reply.status === 404) return undefined;
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  };
  return {
    call,
    get: (kind, name) => call('GET', `config/${kind}/${name}`),
    delete: (kind, name) => call('DELETE', `config/${kind}/${name}`),
    marker: (kind, name) => call('GET', `kv/tessera/config-entries/${kind}/${name}?raw`),
    async putDefaults(Name, Protocol) {
      await call('PUT', 'config', { Kind: 'service-defaults', Name, Protocol });
      return call('GET', `config/service-defaults/${Name}`);
    },
  };
}

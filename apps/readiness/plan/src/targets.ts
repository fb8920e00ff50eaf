import type { EndpointSlice, Service } from '@tessera/objects';

/** Where to connect. The check's URL still names the host for SNI, the certificate and `Host`. */
export interface Target {
  address: string;
  port: number;
}

export function formatTarget({ address, port }: Target): string {
  return `${address.includes(':') ? `[${address}]` : address}:${port}`;
}

export function targetOfUrl({ hostname, port }: URL): Target {
  return { address: hostname.replace(/^\[|\]$/g, ''), port: Number(port || 443) };
}

/** The ready endpoints behind a Service's port, each once and sorted. Undefined if it has no such port. */
export function targetsOfService(
  service: Service,
  port: number | string,
  slices: readonly EndpointSlice[],
): Target[] | undefined {
  // A server that offers HTTP/3 has the same number twice.
  const servicePort = service.spec.ports?.find(
    (each) =>
      each.name === port || (String(each.port) === String(port) && (each.protocol ?? 'TCP') === 'TCP'),
  );
  if (!servicePort) return undefined;
  const targets = slices.flatMap(({ ports, endpoints }) => {
    const port = ports?.find(({ name }) => (name ?? '') === (servicePort.name ?? ''))?.port;
    // Kubernetes gives no meaning to an endpoint's further addresses.
    return (endpoints ?? []).flatMap(({ addresses: [address], conditions }) =>
      port && address && conditions?.ready !== false ? [{ address, port }] : [],
    );
  });
  const distinct = new Map(targets.map((target) => [formatTarget(target), target]));
  return [...distinct].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, target]) => target);
}

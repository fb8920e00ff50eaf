import { once } from 'node:events';
import { type AddressInfo, type Socket, connect, createServer } from 'node:net';

export interface DelayProxy {
  url: string;
  stop(): void;
}

/** Timers of one length fire in the order that they were set, so the bytes keep theirs. */
function relay(from: Socket, to: Socket, ms: number): void {
  from.on('data', (chunk) => setTimeout(() => to.write(chunk), ms));
  from.on('close', () => setTimeout(() => to.destroySoon(), ms));
  from.on('error', () => undefined);
}

/** Makes a server on loopback seem far away. It passes bytes on unread, so TLS and any version of HTTP get through. */
export async function startDelayProxy(target: string, roundTripMs: number): Promise<DelayProxy> {
  const { protocol, hostname, port } = new URL(target);
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: hostname, port: Number(port), noDelay: true });
    relay(near, far, roundTripMs / 2);
    relay(far, near, roundTripMs / 2);
    for (const socket of [near, far]) sockets.add(socket.on('close', () => sockets.delete(socket)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `${protocol}//127.0.0.1:${(server.address() as AddressInfo).port}`,
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { type SecureContextOptions, createSecureContext } from 'node:tls';
import { messageOf } from './errors';
import { portOf } from './proxy';
import { expectServer, hostOf } from './tls';

// Idle sockets are dropped before the API server's 90 s, so that a request rarely meets a closing one.
export const KEEP_ALIVE = { keepAlive: true, keepAliveMsecs: 15_000, timeout: 60_000 };
const TUNNEL_TIMEOUT_MS = 30_000;

export function protocolOf(url: URL): typeof http | typeof https {
  return url.protocol === 'https:' ? https : http;
}

async function openTunnel(proxy: URL, server: URL): Promise<Socket> {
  const target = `${server.hostname}:${portOf(server)}`;
  const login = Buffer.from(unescape(`${proxy.username}:${proxy.password}`)).toString('base64');
  const request = protocolOf(proxy).request(proxy.origin, {
    ...expectServer(hostOf(proxy)),
    method: 'CONNECT',
    path: target,
    headers: {
      host: target,
      connection: 'keep-alive',
      ...(proxy.username && { 'proxy-authorization': `Basic ${login}` }),
    },
    agent: false,
    timeout: TUNNEL_TIMEOUT_MS,
  });
  request.on('timeout', () => request.destroy(new Error('no answer')));
  // Once the request that wanted it has timed out, a silent proxy must not keep a command from ending.
  request.on('socket', (socket) => socket.unref());
  try {
    const [reply, socket] = (await once(request.end(), 'connect')) as [IncomingMessage, Socket];
    if (reply.statusCode === 200) return socket.setTimeout(0).ref();
    socket.destroy();
    throw new Error(`it answered ${reply.statusCode}`);
  } catch (cause) {
    throw new Error(`the proxy ${proxy.host} opened no tunnel: ${messageOf(cause)}`, { cause });
  }
}

/** Whom a connection trusts, and who it says that it is. */
export type Certificates = Pick<SecureContextOptions, 'ca' | 'cert' | 'key'>;

/** Keeps connections to one server, whose certificate must be for `tlsName`. */
export async function agentFor(
  server: URL,
  tlsName: string | undefined,
  proxy: URL | undefined,
  certificates: Certificates,
): Promise<http.Agent> {
  // Given with each request, the certificates would be parsed for every connection, and be part of the pool's key.
  const secureContext = createSecureContext(certificates);
  const options = { ...KEEP_ALIVE, ...expectServer(tlsName || hostOf(server)), secureContext };
  if (proxy?.protocol.startsWith('socks')) {
    const { SocksProxyAgent } = await import('socks-proxy-agent');
    // Go leaves names to a SOCKS5 proxy, which is often the only one that can resolve them. A watch may be idle for long.
    return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'), {
      ...options,
      timeout: undefined,
    });
  }
  const agent: http.Agent = new (protocolOf(server).Agent)(options);
  if (!proxy) return agent;
  const secure = agent.createConnection.bind(agent);
  agent.createConnection = (settings, done) => {
    openTunnel(proxy, server)
      .then(
        (socket) =>
          (server.protocol === 'https:' && secure({ ...settings, socket } as typeof settings)) || socket,
      )
      .then(
        (socket) => done?.(null, socket),
        (error: Error) => done?.(error, undefined as never),
      );
    return undefined;
  };
  return agent;
}

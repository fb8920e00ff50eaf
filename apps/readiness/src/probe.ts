import { request } from 'node:https';
import { isIP } from 'node:net';
import { checkServerIdentity } from 'node:tls';
import { type Fault, type Reply, type Target, targetOfUrl } from '@tessera/readiness-plan';

const ATTEMPTS = 3;
const ATTEMPT_MS = 5000;
const MAX_BODY_BYTES = 1024 * 1024;

export interface Probe {
  url: URL;
  target: Target;
  /** Replaces the system roots. */
  ca?: string;
  signal: AbortSignal;
}

/** Fetches the document from one target. Only connection errors and timeouts are tried again. */
export async function fetchDocument(probe: Probe): Promise<Reply | Fault> {
  for (let attempt = 1; ; attempt++) {
    const result = await fetchOnce(probe);
    probe.signal.throwIfAborted();
    const transient =
      'cause' in result && (result.cause === 'ConnectionFailed' || result.cause === 'Timeout');
    if (!transient || attempt === ATTEMPTS) return result;
  }
}

function fetchOnce({ url, target, ca, signal }: Probe): Promise<Reply | Fault> {
  const host = targetOfUrl(url).address;
  return new Promise((resolve) => {
    const outgoing = request({
      host: target.address,
      port: target.port,
      path: url.pathname,
      headers: { host: url.host, accept: 'application/json' },
      servername: isIP(host) ? '' : host,
      checkServerIdentity: (_, certificate) => checkServerIdentity(host, certificate),
      rejectUnauthorized: true,
      ca,
      agent: false,
      signal,
    });
    const finish = (result: Reply | Fault): void => {
      clearTimeout(deadline);
      resolve(result);
      outgoing.destroy();
    };
    const deadline = setTimeout(finish, ATTEMPT_MS, { cause: 'Timeout' } satisfies Fault);

    let handshaking = false;
    outgoing.on('socket', (socket) =>
      socket.on('connect', () => (handshaking = true)).on('secureConnect', () => (handshaking = false)),
    );
    outgoing.on('error', ({ code }: NodeJS.ErrnoException) => {
      finish({
        cause: handshaking && code !== 'ECONNRESET' && code !== 'EPIPE' ? 'TLSError' : 'ConnectionFailed',
      });
    });
    outgoing.on('response', (reply) => {
      const { statusCode = 0, headers } = reply;
      reply.on('error', () => finish({ cause: 'ConnectionFailed' }));
      if (statusCode !== 200) return finish(refusal(statusCode));
      const chunks: Buffer[] = [];
      let bytes = 0;
      reply.on('data', (chunk: Buffer) => {
        if ((bytes += chunk.length) > MAX_BODY_BYTES) finish({ cause: 'BodyTooLarge' });
        else chunks.push(chunk);
      });
      reply.on('end', () =>
        finish({
          contentType: headers['content-type'],
          body: new TextDecoder().decode(Buffer.concat(chunks)),
        }),
      );
    });
    outgoing.end();
  });
}

function refusal(statusCode: number): Fault {
  if (statusCode === 404) return { cause: 'NotServed' };
  return { cause: statusCode >= 300 && statusCode < 400 ? 'Redirect' : 'UnexpectedStatus' };
}

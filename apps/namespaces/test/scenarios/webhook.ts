import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:https';
import { text } from 'node:stream/consumers';
import { connect } from 'node:tls';
import { loopbackCertificate, until } from '@tessera/testing';

export function webhookScenarios(cluster, controller) {
  const port = () =>
    Number(
      controller()
        .command.args.find((arg) => arg.startsWith('--webhook-addr'))
        .split(':')[1],
    );

  async function send(body, { path = '/validate-v1-namespace', method = 'POST', headers = {} } = {}) {
    const outgoing = request({
      host: '127.0.0.1',
      port: port(),
      ca: cluster.plane.tls.cert,
      agent: false,
      path,
      method,
      headers: { connection: 'keep-alive', ...headers },
    });
    const [reply] = await once(outgoing.end(body), 'response');
    const { response } = JSON.parse(await text(reply));
    outgoing.destroy();
    return [reply.statusCode, response.allowed, response.status.message];
  }

  const review = (request) =>
    JSON.stringify({ apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', request });
  const huge = ' '.repeat(8 * 1024 * 1024);

  test.each([
    ['an empty body', '', {}, 400, 'not JSON'],
    ['cut JSON', '{"kind":', {}, 400, 'not JSON'],
    ['another kind', '{"kind":"Pod"}', {}, 400, 'no AdmissionReview: apiVersion'],
    ['a review without its object', review({ uid: 'u', operation: 'CREATE' }), {}, 400, 'request.object'],
    [
      'a name that no object has',
      review({ uid: 'u', operation: 'DELETE', oldObject: { metadata: { name: 'a,b' } } }),
      {},
      400,
      'metadata.name',
    ],
    ['an oversized body', huge, {}, 413, 'over 7340032 bytes'],
    ['an oversized stream', huge, { headers: { 'transfer-encoding': 'chunked' } }, 413, 'over 7340032 bytes'],
    ['a GET', undefined, { method: 'GET' }, 405, 'by POST'],
    ['an unknown path', '{}', { path: '/mutate' }, 404, '/validate-v1-namespace'],
  ])('%s gets a clear refusal', async (_what, body, options, code, message) => {
    expect(await send(body, options)).toEqual([code, false, expect.stringContaining(message)]);
  });

  test('a new certificate is served once its key has come too', async () => {
    const [old, fresh] = [cluster.plane.tls, await loopbackCertificate()];
    const serves = async ({ cert }) => {
      const socket = connect({ host: '127.0.0.1', port: port(), ca: cert });
      await once(socket, 'secureConnect');
      const { fingerprint256 } = socket.getPeerCertificate();
      socket.destroy();
      return fingerprint256 === new X509Certificate(cert).fingerprint256;
    };
    const write = (file, content) => cluster.site.write(`namespaces-0/${file}`, content);
    try {
      write('tls.crt', fresh.cert);
      await until('the odd pair is passed over', () =>
        controller().output().includes('keeping the old webhook certificate'),
      );
      expect(await serves(old)).toBe(true);
      write('tls.key', fresh.key);
      await until('the new certificate is served', () => serves(fresh));
    } finally {
      write('tls.crt', old.cert);
      write('tls.key', old.key);
      await until('the old certificate is served', () => serves(old));
    }
  });
}

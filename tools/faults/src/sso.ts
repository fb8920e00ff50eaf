import { once } from 'node:events';
import { createServer } from 'node:https';
import { type TestCluster, discoveryDocument } from '@tessera/testing';

/** A simulated SSO server with an issuer at every path that does not end in `/absent`. Returns its URL. */
export async function startSso({ site, plane }: TestCluster): Promise<string> {
  const port = await site.port();
  const origin = `https://127.0.0.1:${port}`;
  const server = createServer(plane.tls, ({ url = '' }, response) => {
    const issuer = origin + url.replace('/.well-known/openid-configuration', '');
    response.writeHead(issuer.endsWith('/absent') ? 404 : 200, { 'content-type': 'application/json' });
    response.end(JSON.stringify(discoveryDocument(issuer)));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  site.onClose(() => server.close());
  return origin;
}

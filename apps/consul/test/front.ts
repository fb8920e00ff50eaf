import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** Answers as the Consul at `url()` does. */
export function forwardTo(url) {
  return async ({ method, target, body, signal }) => {
    const reply = await fetch(url() + target, { method, body: body && JSON.stringify(body), signal });
    const index = reply.headers.get('x-consul-index');
    return {
      code: reply.status,
      body: await reply.text(),
      headers: index ? { 'x-consul-index': index } : {},
    };
  };
}

/** A loopback server between a controller and Consul, or its fake. It records calls, and lets tests step in. */
export class Front {
  calls = [];
  url = '';
  #hooks = new Set();
  #server = createServer((request, response) => {
    this.#serve(request, response).catch(() => response.destroy());
  });

  constructor(private answer) {}

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  /** `hook(call, pass)` answers the calls about the entry of that name, and its marker. Returns how to end that. */
  intercept(name, hook) {
    const entry = { name, hook };
    this.#hooks.add(entry);
    return () => this.#hooks.delete(entry);
  }

  /** As `PUT entry` or `DELETE marker`. The one attempt that finds out that there is no `Meta` is left out. */
  writes(name) {
    return this.calls
      .filter(
        (call) => call.method !== 'GET' && call.name === name && !call.reply?.body.includes('key "Meta"'),
      )
      .map(({ method, about }) => `${method} ${about}`);
  }

  async #serve(request, response) {
    const { pathname, searchParams } = new URL(request.url, this.url);
    const sent = await text(request);
    const body = sent ? JSON.parse(sent) : undefined;
    const about = pathname.startsWith('/v1/kv/') ? 'marker' : 'entry';
    const [kind = body?.Kind, name = body && (body.Name ?? 'mesh')] = pathname
      .split('/')
      .slice(about === 'marker' ? 5 : 3)
      .map(decodeURIComponent);
    const closed = new AbortController();
    response.on('close', () => closed.abort());
    const { method, url: target, headers } = request;
    const query = Object.fromEntries(searchParams);
    const call = {
      method,
      target,
      headers,
      query,
      body,
      about,
      kind,
      name: name?.toLowerCase(),
      signal: closed.signal,
    };
    this.calls.push(call);

    const pass = () => this.answer(call);
    const { hook } = [...this.#hooks].find((each) => each.name === call.name) ?? {};
    const reply = (call.reply = await (hook ? hook(call, pass) : pass()));
    response.writeHead(reply.code, reply.headers).end(reply.body);
  }
}

import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { RequestOptions } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Kind,
  type KubeObject,
  type ObjectName,
  type Stored,
  formatFlowYaml,
  formatJson,
  isRecord,
  parseJson,
  truncate,
  typeOf,
} from '@tessera/objects';
import { protocolOf } from './agent';
import type { Connection } from './connection';
import { ApiError, TransportError, hasCode, messageOf } from './errors';
import { type Page, readPages } from './pages';
import { type Source, pathOf, selectorsOf } from '../cache/source';
import { type WatchEvent, watchEvents } from '../cache/watch-stream';

export interface ApiRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
  contentType?: string;
  accept?: string;
  signal?: AbortSignal;
  /** Called just before each attempt goes out, and may throw to stop it. */
  beforeSend?(): void;
}

export interface ClientOptions {
  userAgent?: string;
  /** For one attempt, from sending to the last byte. */
  timeoutMs?: number;
  pageSize?: number;
  /** Told of every attempt. `code` is undefined if no reply came. */
  onResponse?(method: string, code: number | undefined): void;
}

export interface GetOptions extends Pick<Source, 'metadataOnly'> {
  signal?: AbortSignal;
}

export interface WatchOptions {
  resourceVersion: string;
  /** The server ends the watch after this long; a connection that outlives it is given up. */
  timeoutSeconds: number;
  signal?: AbortSignal;
  onOpen?(): void;
}

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const MAX_ATTEMPTS = 5;
const MAX_RETRY_AFTER_MS = 30_000;
const asMetadata = (as: string): string => `application/json;as=${as};g=meta.k8s.io;v=v1`;

/** Requests to the API server. Objects pass through as plain JSON, so no field is dropped or renamed. */
export class Client {
  /** When the server last handled a request, even by refusing it, by `performance.now()`. */
  lastAnswer = -Infinity;

  readonly #server: URL;
  readonly #timeoutMs: number;

  constructor(
    readonly connection: Connection,
    private readonly options: ClientOptions = {},
  ) {
    this.#server = new URL(connection.server);
    this.#timeoutMs = options.timeoutMs ?? 30_000;
  }

  /**
   * Sends one request and parses the reply. It is sent again only when the server asks for that with
   * `Retry-After`, or refuses a plugin's credential. Controllers write through `libs/apply`, not through this.
   */
  async request<R>(call: ApiRequest): Promise<R> {
    return parseReply(await this.#read(await this.#send(call))) as R;
  }

  /** A live read. Undefined if the object, or its kind, is not there. */
  async get<T extends KubeObject>(
    kind: Kind<T>,
    name: ObjectName,
    options: AbortSignal | GetOptions = {},
  ): Promise<Stored<T> | undefined> {
    const { signal, metadataOnly }: GetOptions =
      options instanceof AbortSignal ? { signal: options } : options;
    const accept = metadataOnly ? asMetadata('PartialObjectMetadata') : undefined;
    try {
      const object = await this.request<Stored<T>>({
        method: 'GET',
        path: pathOf(kind, name),
        accept,
        signal,
      });
      return received({ kind, metadataOnly }, object);
    } catch (error) {
      if (hasCode(error, 404)) return undefined;
      throw error;
    }
  }

  /**
   * A live, consistent list, fetched and trimmed page by page. With `anyVersion` it comes from the server's own cache,
   * which may be behind, and as a rule in one page.
   */
  list<T extends KubeObject>(
    source: Source<T>,
    signal?: AbortSignal,
    { anyVersion = false } = {},
  ): Promise<{ items: Stored<T>[]; resourceVersion: string }> {
    const pageSize = source.pageSize ?? this.options.pageSize ?? 500;
    return readPages(pageSize, async (query, maxLength) => {
      // That cache ignores `limit`, so a page that was too long is asked for consistently.
      const isFirstTry = !query.continue && query.limit === pageSize;
      const reply = await this.#send({
        method: 'GET',
        path: pathOf(source.kind, { namespace: source.namespace }),
        query: {
          ...selectorsOf(source),
          ...query,
          resourceVersion: anyVersion && isFirstTry ? '0' : undefined,
        },
        accept: source.metadataOnly ? asMetadata('PartialObjectMetadataList') : undefined,
        signal,
      });
      const body = await this.#read(reply, maxLength);
      if (body.length > maxLength) return undefined;
      const { items, metadata } = parseReply(body) as Page<Stored<T>>;
      return { items: items?.map((item) => received(source, item)), metadata, length: body.length };
    });
  }

  /** Yields changes after `resourceVersion` until the server ends the watch. An expired version throws 410. */
  async *watch<T extends KubeObject>(
    source: Source<T>,
    options: WatchOptions,
  ): AsyncGenerator<WatchEvent<T>> {
    const { resourceVersion, timeoutSeconds, signal } = options;
    const reply = await this.#open(
      {
        method: 'GET',
        path: pathOf(source.kind, { namespace: source.namespace }),
        query: {
          ...selectorsOf(source),
          watch: true,
          allowWatchBookmarks: true,
          resourceVersion,
          timeoutSeconds,
        },
        accept: source.metadataOnly ? asMetadata('PartialObjectMetadata') : undefined,
        signal,
      },
      timeoutSeconds * 1000 + Math.min(this.#timeoutMs, 10_000),
    );
    options.onOpen?.();
    for await (const event of watchEvents<T>(this.#chunks(reply))) {
      yield event.type === 'BOOKMARK' ? event : { type: event.type, object: received(source, event.object) };
    }
  }

  async #send(call: ApiRequest): Promise<IncomingMessage> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#open(call);
      } catch (error) {
        if (!(error instanceof ApiError) || error.retryAfterMs === undefined || attempt === MAX_ATTEMPTS)
          throw error;
        await sleep(error.retryAfterMs, undefined, { signal: call.signal });
      }
    }
  }

  /** Resolves to a successful reply whose body is still to be read. A stream's body may take `streamMs`. */
  async #open(call: ApiRequest, streamMs?: number): Promise<IncomingMessage> {
    const credentials = await this.connection.requestOptions();
    try {
      return await this.#attempt(call, credentials, streamMs);
    } catch (error) {
      if (!hasCode(error, 401) || !this.connection.unauthorized?.(credentials)) throw error;
      return this.#attempt(call, await this.connection.requestOptions(), streamMs);
    }
  }

  async #attempt(call: ApiRequest, credentials: RequestOptions, streamMs?: number): Promise<IncomingMessage> {
    call.signal?.throwIfAborted();
    // One signal usually covers many requests at once, which is no leak.
    if (call.signal) setMaxListeners(0, call.signal);
    call.beforeSend?.();
    const format = call.contentType?.endsWith('yaml') ? formatFlowYaml : formatJson;
    const payload = call.body === undefined ? undefined : Buffer.from(format(call.body));
    const reply = await new Promise<IncomingMessage>((resolve, reject) => {
      let incoming: IncomingMessage | undefined;
      const outgoing = protocolOf(this.#server).request(this.#server, {
        ...credentials,
        method: call.method,
        path: this.#server.pathname.replace(/\/$/, '') + call.path + queryString(call.query),
        headers: {
          ...(credentials.headers as Record<string, string> | undefined),
          accept: call.accept ?? 'application/json',
          'user-agent': this.options.userAgent ?? 'tessera',
          ...(payload && {
            'content-type': call.contentType ?? 'application/json',
            'content-length': payload.length,
          }),
        },
      });
      const giveUp = (why: string): void => {
        const error = new Error(why);
        (incoming ?? outgoing).destroy(error);
        // A request that still waits for a proxy's tunnel reports nothing until that has opened or failed.
        reject(this.#unreachable(error));
      };
      const allow = (ms: number): NodeJS.Timeout =>
        setTimeout(giveUp, ms, `no complete reply within ${ms / 1000} s`);
      let deadline = allow(this.#timeoutMs);
      const cancel = (): void => giveUp('the request was cancelled');
      call.signal?.addEventListener('abort', cancel);
      outgoing
        .on('response', (response) => {
          if (streamMs !== undefined) {
            clearTimeout(deadline);
            deadline = allow(streamMs);
          }
          resolve((incoming = response));
        })
        .on('error', (error) => {
          if (!incoming) this.options.onResponse?.(call.method, undefined);
          reject(this.#unreachable(error));
        })
        .on('close', () => {
          clearTimeout(deadline);
          call.signal?.removeEventListener('abort', cancel);
        })
        .end(payload);
    });
    const code = reply.statusCode ?? 0;
    this.options.onResponse?.(call.method, code);
    if (code < 500 && code !== 429) this.lastAnswer = performance.now();
    if (code >= 200 && code < 300) return reply;
    throw refusal(code, reply, await this.#read(reply));
  }

  /** Hangs up as soon as the body is longer than `maxLength`. */
  #read(reply: IncomingMessage, maxLength = Infinity): Promise<string> {
    return new Promise((resolve, reject) => {
      if (reply.destroyed) return reject(this.#unreachable(reply.errored ?? 'aborted'));
      let body = '';
      reply
        .setEncoding('utf8')
        .on('data', (chunk: string) => {
          if ((body += chunk).length <= maxLength) return;
          resolve(body);
          reply.destroy();
        })
        .on('end', () => resolve(body))
        .on('error', (error) => reject(this.#unreachable(error)));
    });
  }

  async *#chunks(reply: IncomingMessage): AsyncGenerator<string> {
    try {
      yield* reply.setEncoding('utf8');
    } catch (error) {
      throw this.#unreachable(error);
    }
  }

  #unreachable(cause: unknown): TransportError {
    return new TransportError(`cannot reach the API server at ${this.#server.origin}: ${messageOf(cause)}`, {
      cause,
    });
  }
}

function parseReply(body: string): unknown {
  try {
    return parseJson(body);
  } catch {
    // The parser's own message quotes the body, which may hold a Secret.
    throw new TransportError("the API server's reply is not JSON");
  }
}

function queryString(query: ApiRequest['query'] = {}): string {
  const pairs = Object.entries(query).flatMap(([key, value]) =>
    value === undefined ? [] : [`${key}=${encodeURIComponent(value)}`],
  );
  return pairs.length > 0 ? `?${pairs.join('&')}` : '';
}

/** Items of built-in lists come without their type, and metadata-only ones with another. */
function received<T extends KubeObject>(source: Source<T>, object: Stored<T>): Stored<T> {
  Object.assign(object, typeOf(source.kind));
  if (source.metadataOnly) delete object.metadata.annotations?.[LAST_APPLIED];
  return source.trim ? source.trim(object) : object;
}

function refusal(code: number, reply: IncomingMessage, body: string): ApiError {
  const header = reply.headers['retry-after'] ?? '';
  const seconds = /^\d+$/.test(header) ? Number(header) : code === 429 ? 1 : NaN;
  const retryAfterMs = seconds >= 0 && code >= 429 ? Math.min(seconds * 1000, MAX_RETRY_AFTER_MS) : undefined;
  try {
    const status: unknown = JSON.parse(body);
    if (isRecord(status)) return new ApiError(code, status, retryAfterMs);
  } catch {
    // Proxies, and paths that no API serves, answer in plain text.
  }
  return new ApiError(
    code,
    { message: `the API server answered ${code}: ${truncate(body.trim(), 200)}` },
    retryAfterMs,
  );
}

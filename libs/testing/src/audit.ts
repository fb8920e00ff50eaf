import { statSync } from 'node:fs';
import { until } from './cluster';
import { type AuditEvent, finishedRequests, readFrom } from './audit-file';

/** One finished request of a controller. */
export interface AuditedRequest {
  /** The controller's name, such as `jobs`. */
  app: string;
  verb: string;
  uri: string;
  code: number;
  resource?: string;
  subresource?: string;
  namespace?: string;
  name?: string;
}

/** Keeps the requests after the mark `since` that have these values. */
export type AuditFilter = Partial<AuditedRequest> & { since?: number };

const LONGEST_LINE = 256 * 1024;
const PIECE_BYTES = 16 * 2 ** 20;
const WRITES = new Set(['create', 'update', 'patch', 'delete', 'deletecollection']);

function summary({ verb, requestURI, user, objectRef, responseStatus }: AuditEvent): AuditedRequest {
  const { resource, subresource, namespace, name } = objectRef ?? {};
  const app = user.username.replace(/^.*:(tessera-)?/, '');
  return {
    app,
    verb,
    uri: requestURI,
    code: responseStatus?.code ?? 0,
    resource,
    subresource,
    namespace,
    name,
  };
}

/** Cut at the ends of lines. A long run's log is more than a string can hold. */
function inPieces(log: Buffer): Buffer[] {
  const end = log.indexOf('\n', PIECE_BYTES) + 1;
  return end === 0 ? [log] : [log.subarray(0, end), ...inPieces(log.subarray(end))];
}

/** What the API server saw of the controllers, apart from watches and Leases. */
export class Audit {
  constructor(private readonly file: string) {}

  /** The present end of the log, for `since`. */
  mark(): number {
    return statSync(this.file).size;
  }

  requests({ since = 0, ...values }: AuditFilter = {}): AuditedRequest[] {
    // A mark may have been taken while a line was half written.
    const from = Math.max(since - LONGEST_LINE, 0);
    const log = readFrom(this.file, from);
    const start = since === 0 ? 0 : log.lastIndexOf('\n', since - from - 1) + 1;
    const wanted = Object.entries(values) as [keyof AuditedRequest, unknown][];
    return inPieces(log.subarray(start))
      .flatMap((piece) => finishedRequests(piece).map(summary))
      .filter(({ verb, resource }) => verb !== 'watch' && resource !== 'leases')
      .filter((request) => wanted.every(([key, value]) => request[key] === value));
  }

  /** Refused writes count too. Dry runs do not. */
  writes(filter?: AuditFilter): AuditedRequest[] {
    return this.requests(filter).filter(({ verb, uri }) => WRITES.has(verb) && !/[?&]dryRun=/.test(uri));
  }

  /** The writes, once there are at least `count`. The server logs a write after its effect can be read. */
  untilWrites(count: number, filter?: AuditFilter): Promise<AuditedRequest[]> {
    return until(`${count} writes matching ${JSON.stringify(filter ?? {})} are logged`, () => {
      const writes = this.writes(filter);
      return writes.length >= count && writes;
    });
  }

  /** Waits until no matching request has come for `ms`, and returns a mark. */
  async untilQuiet({
    ms = 1500,
    ...filter
  }: Omit<AuditFilter, 'since'> & { ms?: number } = {}): Promise<number> {
    let since = this.mark();
    let lastAt = performance.now();
    let last: AuditedRequest | undefined;
    await until('the controllers are quiet', () => {
      const now = this.mark();
      const latest = this.requests({ ...filter, since }).at(-1);
      if (latest) [since, lastAt, last] = [now, performance.now(), latest];
      if (performance.now() - lastAt >= ms) return true;
      throw new Error(`the last request was ${JSON.stringify(last)}`);
    });
    return this.mark();
  }
}

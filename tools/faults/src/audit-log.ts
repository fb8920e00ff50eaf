import { closeSync, openSync, readSync, statSync } from 'node:fs';
import type { Live } from '@tessera/testing';
import type { Request } from './history';

interface AuditEvent {
  stage: string;
  verb: string;
  requestURI: string;
  requestReceivedTimestamp: string;
  user: { username: string };
  responseStatus?: { code: number };
  requestObject?: unknown;
  responseObject?: Partial<Live>;
}

function requestOf(event: AuditEvent): Request {
  return {
    app: /^system:serviceaccount:tessera-system:tessera-(.+)/.exec(event.user.username)?.[1],
    verb: event.verb,
    uri: event.requestURI,
    code: event.responseStatus?.code ?? 0,
    at: Date.parse(event.requestReceivedTimestamp),
    body: event.requestObject,
    stored: event.responseObject?.metadata?.uid ? (event.responseObject as Live) : undefined,
  };
}

/** Returns a function that gives the requests logged since its last call. */
export function followAuditLog(file: string): () => Request[] {
  let offset = 0;
  return () => {
    const added = Buffer.alloc(statSync(file).size - offset);
    if (added.length === 0) return [];
    const descriptor = openSync(file, 'r');
    readSync(descriptor, added, { position: offset });
    closeSync(descriptor);
    const end = added.lastIndexOf('\n') + 1;
    offset += end;
    return added
      .toString('utf8', 0, end)
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line) as AuditEvent)
      .filter(({ stage }) => stage === 'ResponseComplete')
      .map(requestOf);
  };
}

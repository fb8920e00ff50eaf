import { isRecord, sameJson } from '@tessera/objects';
import type { Check } from './check';

type Cause =
  | 'ConnectionFailed'
  | 'Timeout'
  | 'TLSError'
  | 'Redirect'
  | 'NotServed'
  | 'UnexpectedStatus'
  | 'BodyTooLarge'
  | 'InvalidDocument'
  | 'IssuerMismatch'
  | 'UnexpectedDocument';

/** Why a target fails. `detail` goes into status, so it is our own wording and never the server's. */
export interface Fault {
  cause: Cause;
  detail?: string;
}

export interface Reply {
  contentType: string | undefined;
  body: string;
}

type Document = Record<string, unknown>;

/** What is wrong with a 200 reply: against the expected document if there is one, else against the standard. */
export function judgeReply(
  { contentType, body }: Reply,
  check: Check,
  expected?: Document,
): Fault | undefined {
  const document = parseDocument(body);
  if (!document) return { cause: 'InvalidDocument', detail: 'not a JSON object' };
  if (expected) return sameJson(expected, document) ? undefined : { cause: 'UnexpectedDocument' };
  if (!/^application\/json\s*(;|$)/i.test(contentType ?? ''))
    return { cause: 'InvalidDocument', detail: 'not application/json' };

  const { issuer } = document;
  if (!isHttps(issuer) || /[?#]/.test(issuer)) {
    return { cause: 'InvalidDocument', detail: 'issuer must be an HTTPS URL with no query or fragment' };
  }
  if (issuer.replace(/\/$/, '') !== check.issuer.replace(/\/$/, '')) return { cause: 'IssuerMismatch' };
  const detail = unmetDemand(document, check.standard === 'openid');
  return detail ? { cause: 'InvalidDocument', detail } : undefined;
}

export function parseDocument(text: string): Document | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function unmetDemand(document: Document, openid: boolean): string | undefined {
  const grants = document.grant_types_supported ?? ['authorization_code', 'implicit'];
  if (!isTextList(grants)) return 'grant_types_supported must be an array of strings';
  const authorizes = grants.includes('authorization_code') || grants.includes('implicit');
  const implicitOnly = grants.length > 0 && grants.every((grant) => grant === 'implicit');

  const https = { holds: isHttps, shape: 'an HTTPS URL' };
  // OpenID Connect Discovery demands HTTPS of the two endpoints. RFC 8414 does not.
  const endpoint = openid
    ? https
    : { holds: (value: unknown) => typeof value === 'string' && URL.canParse(value), shape: 'a URL' };
  const list = { holds: isTextList, shape: 'an array of strings' };
  const withRs256 = {
    holds: (value: unknown) => isTextList(value) && value.includes('RS256'),
    shape: 'an array that includes RS256',
  };
  const demands = [
    { member: 'authorization_endpoint', required: openid || authorizes, ...endpoint },
    { member: 'token_endpoint', required: !implicitOnly, ...endpoint },
    { member: 'jwks_uri', required: openid, ...https },
    { member: 'response_types_supported', required: true, ...list },
    ...(openid ? [{ member: 'subject_types_supported', required: true, ...list }] : []),
    ...(openid ? [{ member: 'id_token_signing_alg_values_supported', required: true, ...withRs256 }] : []),
  ];
  for (const { member, required, holds, shape } of demands) {
    const value = document[member] ?? undefined;
    if (value === undefined && required) return `${member} is missing`;
    if (value !== undefined && !holds(value)) return `${member} must be ${shape}`;
  }
  return undefined;
}

function isHttps(value: unknown): value is string {
  return typeof value === 'string' && URL.parse(value)?.protocol === 'https:';
}

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

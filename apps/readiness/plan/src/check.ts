import type { WellKnown } from '@tessera/frontend-api';
import { parseDurationMs } from '@tessera/objects';

const SUFFIXES = {
  openid: '/.well-known/openid-configuration',
  oauth: '/.well-known/oauth-authorization-server',
};

/** An environment's `spec.wellKnown`, with its defaults filled in. */
export interface Check {
  url: URL;
  /** OpenID Connect Discovery 1.0, or RFC 8414. */
  standard: keyof typeof SUFFIXES;
  issuer: string;
  intervalMs: number;
  degradedAfterMs: number;
}

/** The check, or what makes the spec unusable. That never quotes the URL, which may hold a password. */
export function readCheck(sso: string, wellKnown: WellKnown): Check | { invalid: string } {
  const field = wellKnown.url ? 'spec.wellKnown.url' : 'spec.sso';
  const text = wellKnown.url || sso.replace(/(?<!\/)\/+$/, '') + SUFFIXES.openid;
  const url = URL.parse(text);
  if (url?.protocol !== 'https:' || /\s/.test(text)) return { invalid: `${field} must be an https:// URL` };
  if (url.username || url.password) return { invalid: `${field} must not hold credentials` };
  if (/[?#]/.test(text)) return { invalid: `${field} must have no query or fragment` };
  const standard = (['openid', 'oauth'] as const).find((name) =>
    `${url.pathname}/`.includes(`${SUFFIXES[name]}/`),
  );
  if (!standard) return { invalid: `${field} must contain ${SUFFIXES.openid} or ${SUFFIXES.oauth}` };

  const intervalMs = parseDurationMs(wellKnown.interval || '60s');
  if (intervalMs === undefined || intervalMs < 1000) {
    return { invalid: 'spec.wellKnown.interval must be a duration of at least 1s, such as 60s' };
  }
  const degradedAfterMs = parseDurationMs(wellKnown.degradedAfter || '5m');
  if (degradedAfterMs === undefined || degradedAfterMs < 0) {
    return { invalid: 'spec.wellKnown.degradedAfter must be a duration such as 5m, or 0s' };
  }
  // From the text, not the parsed URL: issuers are compared exactly, and parsing drops a default port.
  return { url, standard, issuer: text.replace(SUFFIXES[standard], ''), intervalMs, degradedAfterMs };
}

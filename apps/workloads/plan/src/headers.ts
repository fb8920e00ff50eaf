import { literal } from '@tessera/frontend-api';
import { type Labels, fieldPath } from '@tessera/objects';

const headerName = /^[+?>-]?[A-Za-z0-9_*-]+$/;
const oneCaddyToken = /^(?:[A-Za-z0-9_.,:;=/*'+@-]+|"[^"]*"|`[^`]*`)$/;

/** Why Caddy would read the entry as something other than one header, if it would. */
function objection(name: string, value: string): string | undefined {
  if (!headerName.test(name)) return 'not a header name';
  if (value === '{' || value === '}') return 'the value is a lone brace';
  if (/\p{Cc}/u.test(value)) return 'the value holds a control character';
  if (value.includes('\\')) return 'the value holds a backslash';
  return undefined;
}

function sorted(headers: Labels): [string, string][] {
  return Object.entries(headers).sort(([a], [b]) => (a < b ? -1 : 1));
}

function quoted(value: string): string {
  return oneCaddyToken.test(value) ? value : `"${value.replaceAll('"', '\\"')}"`;
}

/** The value of `CADDY_HTTP_HEADERS`: a `header` block of a Caddyfile. */
export function caddyHeaders(headers: Labels): string {
  if (Object.keys(headers).length === 0) return '';
  const lines = sorted(headers)
    .filter(([name, value]) => !objection(name, value))
    .map(([name, value]) => `${name} ${quoted(value)}`);
  return literal(['header {', ...lines, '}'].join('\n'));
}

/** The entries that `caddyHeaders` leaves out, each as `field path: cause`. */
export function skippedHeaders(headers: Labels): string[] {
  return sorted(headers).flatMap(([name, value]) => {
    const cause = objection(name, value);
    return cause ? [`${fieldPath(['spec', 'httpHeaders', name])}: ${cause}`] : [];
  });
}

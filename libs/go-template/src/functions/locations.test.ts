import { renderSync } from '../render';

// The expected text is what Helm 4.2 (Go 1.26 with Sprig) renders.
test.each([
  [
    '{{ range list "a/b.c" "/a/" "" "/" "a" "a/../../b//" ".rc" "a.b/c" }}{{ base . }},{{ dir . }},{{ clean . }},{{ ext . }},{{ isAbs . }} {{ end }}',
    'b.c,a,a/b.c,.c,false a,/a,/a,,true .,.,.,,false /,/,/,,true a,.,a,,false b,../b,../b,,false .rc,.,.rc,.rc,false c,a.b,a.b/c,,false ',
  ],
  [
    '{{ urlParse "HTTPS://u:p@Host:8443/a%20b?q=1%202#f" }}',
    'map[fragment:f host:Host:8443 hostname:Host opaque: path:/a b query:q=1%202 scheme:https userinfo:u:p]',
  ],
  [
    '{{ urlParse "mailto:a@b" }} {{ urlParse "/a?b" }} {{ (urlParse "http://[::1]:80").hostname }}',
    'map[fragment: host: hostname: opaque:a@b path: query: scheme:mailto userinfo:] map[fragment: host: hostname: opaque: path:/a query:b scheme: userinfo:] ::1',
  ],
  [
    '{{ urlJoin (dict "scheme" "https" "host" "h:1" "path" "a b" "query" "q=1" "fragment" "f g" "userinfo" "u:p") }} {{ urlJoin (dict "path" "/a") }}',
    'https://u:p@h:1/a%20b?q=1#f%20g /a',
  ],
])('renders %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});

test.each([
  ['{{ urlParse "http://a:b/" }}', 'error calling urlParse: unable to parse url: invalid host or port'],
])('refuses %s', (template, message) => {
  expect(() => renderSync(template)).toThrow(message);
});

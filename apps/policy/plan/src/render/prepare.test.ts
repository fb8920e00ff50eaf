import { resolveAutoindent, unquoteTypedValues } from './prepare';
import { maskSecretsInText } from './secrets';

test.each([
  ["a: '{{ .x | toInt }}'\nb: c", 'a: {{ .x | toInt }}\nb: c'],
  ["a: '{{ .x |toBool }}' # why", 'a: {{ .x |toBool }} # why'],
  ["a: '{{ .x | toInt }}Gi'", 'a: {{ .x | toInt }}Gi'],
  ["a: |-\n  '{{ .x | toLiteral }}'\nb: c", 'a: {{ .x | toLiteral }}\nb: c'],
  ['data: >\n  {{ copySecretData "a" "b" }}', 'data: {{ copySecretData "a" "b" }}'],
  ["a: '{{ .x }}'"],
  ["a: 'n={{ .x | toInt }}'"],
  ["- '{{ .x | toInt }}'"],
  ['a:\n  {{ if gt (.x | toInt) 1 }}\n  b: c\n  {{ end }}'],
])('typed values in %j', (text, expected = text) => {
  expect(unquoteTypedValues(text)).toBe(expected);
});

test.each([
  ['a: |\n    {{ .x | autoindent }}', 'a: |\n    {{ .x | indent 4 }}'],
  ["  '{{ .x | autoindent -}}'", "  '{{ .x | indent 2 -}}'"],
  ['{{ .x | autoindent | upper }}'],
])('autoindent in %j', (text, expected = text) => {
  expect(resolveAutoindent(text)).toBe(expected);
});

test.each([
  [
    'kind: Secret\nstringData:\n  a: b\n{{ if . }}\n  c: d\ntype: x',
    'kind: Secret\nstringData: ***\ntype: x',
  ],
  ['- {kind: Secret, data: {a: b,\n   c: d}}\n- next', '- {kind: Secret, data: ***\n- next'],
  ['kind: ConfigMap\ndata:\n  a: b'],
])('D9: masking %j', (text, expected = text) => {
  expect(maskSecretsInText(text)).toBe(expected);
});

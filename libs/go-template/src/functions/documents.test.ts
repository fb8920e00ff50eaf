import { renderSync } from '../render';

// The expected text is what Helm 4.2 (Go 1.26 with Sprig) renders.
test.each([
  [
    '{{ mustToJson (dict "b" (list 1 2.5 nil true 1e21 1e-7) "a" "<é>\\n\\u2028\\x01" "10" 9007199254740993 "9" dict) }}',
    '{"10":9007199254740993,"9":{},"a":"\\u003cé\\u003e\\n\\u2028\\u0001","b":[1,2.5,null,true,1e+21,1e-7]}',
  ],
  [
    '{{ toRawJson "<&>" }} {{ toPrettyJson (dict "a" (list 1 dict) "b" list) }}',
    '"<&>" {\n  "a": [\n    1,\n    {}\n  ],\n  "b": []\n}',
  ],
  [
    '{{ $v := mustFromJson `{"a":[1,1000000,null]}` }}{{ $v }} {{ index $v.a 0 | typeOf }}',
    'map[a:[1 1e+06 <nil>]] float64',
  ],
])('renders %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});

test.each([['{{ mustFromJson "{" }}', 'error calling mustFromJson: the text is not valid JSON']])(
  'refuses %s',
  (template, message) => {
    expect(() => renderSync(template)).toThrow(message);
  },
);

test.each([
  [
    '{{ toYaml (dict "b" (list 1 "true") "a" (dict "c" "x\\ny")) }}',
    'a:\n  c: |-\n    x\n    y\nb:\n  - 1\n  - "true"',
  ],
  ['{{ toYaml "a" }} {{ toYaml nil }} {{ toYaml dict }}', 'a null {}'],
  ['{{ $v := fromYaml "a: [1, 2.5, x]" }}{{ range $v.a }}{{ typeOf . }} {{ end }}', 'int float64 string '],
  ['{{ fromJson "{" }} {{ fromYaml "" }}', '<no value> <no value>'],
])('reads and writes documents: %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});

test('fromYaml says where the mistake is', () => {
  expect(() => renderSync('{{ fromYaml "a: 1\\nb: [" }}')).toThrow('error calling fromYaml: line 2');
});

import { defineFunction, render, renderSync } from '.';

const SELF = '{{ $d := dict }}{{ $_ := set $d "self" $d }}';
const WIDE = '{{ $l := list (repeat 1000 "x") }}{{ range 60 }}{{ $l = list $l $l }}{{ end }}';
const BIG = '{{ $s := repeat 1000000 "a" }}';
const CALLS_ITSELF = '{{ template "a" (sub . 1) }}';

const passes = (limit) =>
  expect.objectContaining({ limit, message: expect.stringMatching(/exceeded the .* limit/) });

test.each([
  ['a huge source', 'x'.repeat(1024 * 1024 + 1), 'sourceSize'],
  ['too many actions', '{{1}}'.repeat(70_000), 'tokens'],
  ['deep blocks', '{{ if 1 }}'.repeat(5000), 'nesting'],
  ['deep parentheses', `{{ ${'('.repeat(5000)} }}`, 'nesting'],
  ['endless recursion', '{{ template "tmpl" }}', 'recursion'],
  [
    'recursion under parentheses',
    `{{ $_ := ${'(print '.repeat(99)}1${')'.repeat(99)} }}{{ template "tmpl" }}`,
    'recursion',
  ],
  ['an endless loop', '{{ range 9223372036854775807 }}{{ end }}', 'steps'],
  ['much output', `${BIG}{{ range 100 }}{{ $s }}{{ end }}`, 'outputSize'],
  [
    'many big strings',
    `${BIG}{{ $l := list }}{{ range 1000 }}{{ $l = append $l (repeat 4000000 "a") }}{{ end }}`,
    'memory',
  ],
  ['a doubling string', '{{ $s := "a" }}{{ range 99 }}{{ $s = print $s $s }}{{ end }}', 'stringSize'],
  ['a doubling list', '{{ $l := list 1 }}{{ range 99 }}{{ $l = concat $l $l }}{{ end }}', 'listSize'],
  ['repeat', '{{ repeat 9999999999 "ab" }}', 'stringSize'],
  ['indent', '{{ repeat 9999 "\\n" | indent 999999 }}', 'stringSize'],
  ['replace', `${BIG}{{ replace "" $s $s }}`, 'stringSize'],
  ['join', `${BIG}{{ until 9999 | join $s }}`, 'stringSize'],
  ['wrapWith', `${BIG}{{ repeat 9999 "a" | wrapWith 1 $s }}`, 'stringSize'],
  ['regexReplaceAll', `${BIG}{{ regexReplaceAll "" (repeat 9999 "a") $s }}`, 'stringSize'],
  ['a printf width', '{{ printf "%9999999999d" 1 }}', 'stringSize'],
  ['a printf precision', '{{ printf "%.*f" 9999999999 1.0 }}', 'stringSize'],
  ['a printf width for each item', '{{ printf "%999999d" (until 9999) }}', 'stringSize'],
  ['until', '{{ until 9999999999 }}', 'listSize'],
  ['untilStep', '{{ untilStep 0 -9999999999 -1 }}', 'listSize'],
  ['seq', '{{ seq 9999999999 }}', 'listSize'],
  ['splitList', `${BIG}{{ splitList "" $s }}`, 'listSize'],
  ['a pattern that compiles to too much', '{{ regexMatch (repeat 999 "a{999}") "a" }}', 'steps'],
  ['deep JSON', '{{ fromJson (print (repeat 9999 "[") (repeat 9999 "]")) }}', 'nesting'],
  ['dense JSON', '{{ fromJson (print "[" (repeat 1000000 "{},") "1]") }}', 'memory'],
  ['dense YAML', '{{ fromYaml (repeat 500000 "- a\\n") }}', 'steps'],
  ...['$d', 'toJson $d', 'toYaml $d', 'deepCopy $d', 'merge $d $d', 'quote $d', 'printf "%#v" $d'].map(
    (action) => [`${action} of a map that holds itself`, `${SELF}{{ ${action} }}`, 'nesting'],
  ),
  [
    'comparing maps that hold themselves',
    `${SELF}{{ $e := dict }}{{ deepEqual $d (set $e "self" $e) }}`,
    'nesting',
  ],
  ...['$l', 'toJson $l', 'toYaml $l', 'toPrettyJson $l'].map((action) => [
    `${action} of a list that holds another 2^60 times`,
    `${WIDE}{{ ${action} }}`,
    'stringSize',
  ]),
])('%s is refused at the default limits', (_, template, limit) => {
  expect(() => renderSync(template)).toThrow(passes(limit));
});

test.each([
  [
    'branching recursion',
    `{{ define "a" }}{{ if . }}${CALLS_ITSELF.repeat(2)}{{ end }}{{ end }}{{ template "a" 60 }}`,
  ],
  ['reading a long string in a loop', `${BIG}{{ range 100 }}{{ contains "b" $s }}{{ end }}`],
  ['uniq of many lists', '{{ until 3000 | chunk 1 | uniq | len }}'],
  ['a quadratic search', '{{ regexFindAll "a*b|a" (repeat 3000 "a") -1 | len }}'],
  ...['contains $part $s', 'splitList $part $s', 'replace $part "" $s'].map((action) => [
    `${action} with a long near match`,
    `{{ $s := repeat 50000 "a" }}{{ $part := print (trunc 9999 $s) "b" (trunc 9999 $s) }}{{ ${action} }}`,
  ]),
  ['growing decimals', `{{ mulf ${'1e300 '.repeat(100)} }}`],
])('%s pays for its work', (_, template) => {
  expect(() => renderSync(template, { limits: { steps: 50_000 } })).toThrow(passes('steps'));
});

test('copying a list that holds another 2^60 times is refused', () => {
  expect(() => renderSync(`${WIDE}{{ deepCopy $l }}`, { limits: { memory: 1_000_000 } })).toThrow(
    passes('memory'),
  );
});

test('lookups are counted', async () => {
  const read = defineFunction([], async () => '');
  const options = { functions: { read }, limits: { asyncCalls: 3 } };
  await expect(render('{{ range 3 }}{{ read }}{{ end }}', options)).resolves.toBe('');
  await expect(render('{{ range 4 }}{{ read }}{{ end }}', options)).rejects.toThrow(passes('asyncCalls'));
});

test('the message names the limit and the place', () => {
  expect(() => renderSync('{{ until 100001 }}')).toThrow(
    'template: tmpl:1:3: executing "tmpl" at <until 100001>: error calling until: exceeded the list size limit of 100000 items',
  );
});

test('a large honest template fits', () => {
  const template = `{{- $names := list }}{{ range $i := until 2000 }}
    {{- $name := printf "team-%04d" $i | upper | regexFind "[A-Z]+-[0-9]+" }}{{ $names = append $names $name }}
    {{- dict "name" $name "labels" (dict "a" (sha256sum $name)) | toYaml | nindent 2 }}{{ end }} {{ len $names }}`;
  expect(renderSync(template).slice(-20)).toBe('name: TEAM-1999 2000');
});

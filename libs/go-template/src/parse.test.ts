import { renderSync } from './render';

test.each([
  ['a\n{{ 1', '2: unclosed action'],
  ['{{ nope }}', '1: function "nope" not defined'],
  ['{{ if false }}{{ nope }}{{ end }}', '1: function "nope" not defined'],
  ['{{ $x }}', '1: undefined variable "$x"'],
  ['{{ $x = 1 }}', '1: undefined variable "$x"'],
  ['{{ if $x := 1 }}{{ end }}\n{{ $x }}', '2: undefined variable "$x"'],
  ['{{ $x := 1 }}{{ define "a" }}{{ $x }}{{ end }}', '1: undefined variable "$x"'],
  ['{{ }}', '1: missing value for command'],
  ['{{ if }}{{ end }}', '1: missing value for if'],
  ['{{ () }}', '1: missing value for parenthesized pipeline'],
  ['{{ if 1 }}\n\n', '3: unexpected EOF'],
  ['{{ end }}', '1: unexpected {{end}}'],
  ['{{ else }}', '1: unexpected {{else}}'],
  ['{{ if 1 }}{{ else }}{{ else }}{{ end }}', '1: expected end; found {{else}}'],
  ['{{ range 1 }}{{ else if 1 }}{{ end }}', '1: unexpected "if" in else'],
  ['{{ if 1 }}{{ end 1 }}', '1: unexpected "1" in end'],
  ['{{ break }}', '1: {{break}} outside {{range}}'],
  ['{{ range 1 }}{{ else }}{{ continue }}{{ end }}', '1: {{continue}} outside {{range}}'],
  ['{{ range 1 }}{{ block "a" 1 }}{{ break }}{{ end }}{{ end }}', '1: {{break}} outside {{range}}'],
  ['{{ (1 }}', '1: unclosed left paren'],
  ['{{ 1) }}', '1: unexpected right paren'],
  ['{{ 1 }', '1: unexpected "}" in operand'],
  ['{{ print "a""b" }}', '1: unexpected "\\"b\\"" in operand'],
  ['{{ "a }}', '1: unterminated quoted string'],
  ['{{ `a }}', '1: unterminated raw quoted string'],
  ['{{ "\\d" }}', '1: invalid syntax'],
  ["{{ 'ab' }}", "1: malformed character constant: 'ab'"],
  ['{{ 3x }}', '1: bad number syntax: "3x"'],
  ['{{ 2i }}', '1: complex numbers are not supported: "2i"'],
  ['{{ 9223372036854775808 }}', '1: integer overflow: "9223372036854775808"'],
  ['{{ .a-b }}', "1: bad character U+002D '-'"],
  ['{{ “a” }}', "1: unrecognized character in action: U+201C '“'"],
  ['{{ "a".b }}', '1: unexpected . after term "\\"a\\""'],
  ['{{ 1 | 2 }}', '1: non executable command in pipeline stage 2'],
  ['{{ $a, $b := 1 }}', '1: too many declarations in command'],
  ['{{/* a', '1: unclosed comment'],
  ['{{/* a */ }}', '1: comment ends before closing delimiter'],
  ['{{ if 1 }}{{ define "a" }}{{ end }}{{ end }}', '1: unexpected "define" in command'],
  ['{{ template a }}', '1: unexpected "a" in template clause'],
  [
    '{{ define "a" }}1{{ end }}{{ define "a" }}2{{ end }}',
    '1: template: multiple definition of template "a"',
  ],
])('%j does not parse', (template, message) => {
  expect(() => renderSync(template)).toThrow(
    expect.objectContaining({ phase: 'parse', message: `template: tmpl:${message}` }),
  );
});

test('an action may span lines, with either line ending', () => {
  expect(renderSync('a\r\n{{- list\r\n 1\n `b\r\nc`\r\n-}}\r\n')).toBe('a[1 b\nc]');
});

test('a long else-if chain does not count as nesting', () => {
  expect(renderSync(`{{ if 0 }}${'{{ else if 0 }}'.repeat(500)}{{ else }}last{{ end }}`)).toBe('last');
});

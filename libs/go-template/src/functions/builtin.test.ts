import { renderSync } from '../render';

// The expected text is what Helm 4.2 (Go 1.26 with Sprig) renders.
test.each([
  [
    '{{ and 1 "" (fail "x") }}|{{ and 1 2 }}|{{ or 0 "a" (fail "x") }}|{{ or 0 "" }}|{{ 3 | and 1 }}|{{ 3 | or 0 }}',
    '|2|a||3|3',
  ],
  [
    '{{ not 0 }} {{ not 0.0 }} {{ not "" }} {{ not list }} {{ not dict }} {{ not nil }} {{ not "0" }} {{ not (list 0) }}',
    'true true true true true true false false',
  ],
  [
    '{{ eq 1 2 1 }} {{ eq "a" "b" }} {{ eq nil nil }} {{ eq 1 nil }} {{ ne true false }} {{ eq (list) nil }}',
    'true false true false true false',
  ],
  [
    '{{ lt 1 2 }} {{ le 2 2 }} {{ gt 1.5 2.5 }} {{ ge "b" "a" }} {{ lt "Z" "a" }}',
    'true true false true true',
  ],
  ['{{ len "é" }} {{ len (list 1 2) }} {{ len (dict "a" 1) }}', '2 2 1'],
  ['{{ index (list 1 (dict "a" "b")) 1 "a" }} {{ index "abc" 1 }} {{ index 5 }}', 'b 98 5'],
  ['{{ print 1 2 "a" 3 nil "b" "c" }}{{ println 1 "a" }}', '1 2a3 <nil>bc1 a\n'],
  ['{{ html "<a href=\\"x\\">\'&" }} {{ html 1 2 }}', '&lt;a href=&#34;x&#34;&gt;&#39;&amp; 1 2'],
  ['{{ js "a\'b\\"<c>&=\\\\\\n é\\u2028" }}', 'a\\\'b\\"\\u003Cc\\u003E\\u0026\\u003D\\\\\\u000A é\\u2028'],
  ['{{ urlquery "a b&c=é/~*" }}', 'a+b%26c%3D%C3%A9%2F~%2A'],
])('renders %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});

test.each([
  ['{{ eq 1 1.0 }}', 'error calling eq: incompatible types for comparison: int and float64'],
  ['{{ eq (list) (list) }}', 'error calling eq: non-comparable type []interface {}'],
  ['{{ lt true false }}', 'error calling lt: invalid type for comparison'],
  ['{{ lt 1 "a" }}', 'error calling lt: incompatible types for comparison: int and string'],
  ['{{ eq 1 }}', 'error calling eq: missing argument for comparison'],
  ['{{ index (list 1) 1 }}', 'error calling index: index out of range: 1'],
  ['{{ index (list 1) "a" }}', 'error calling index: cannot index slice/array with type string'],
  ['{{ index (dict) 1 }}', 'error calling index: value has type int; should be string'],
  ['{{ index (dict) "a" "b" }}', 'error calling index: index of nil pointer'],
  ['{{ len 1 }}', 'error calling len: len of type int'],
])('refuses %s', (template, message) => {
  expect(() => renderSync(template)).toThrow(message);
});

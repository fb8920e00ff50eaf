import { renderSync } from '../render';

// The expected text is what Helm 4.2 (Go 1.26 with Sprig) renders.
test.each([
  ['{{ atoi "12" }} {{ atoi "010" }} {{ atoi "1.5" }} {{ atoi " 1" }} {{ atoi "-3" }}', '12 10 0 0 -3'],
  [
    '{{ int "12" }} {{ int "0x10" }} {{ int "010" }} {{ int "2.0" }} {{ int 2.9 }} {{ int true }} {{ int nil }} {{ int64 "x" }}',
    '12 16 8 2 2 1 0 0',
  ],
  [
    '{{ float64 "1.5" }} {{ float64 2 }} {{ float64 "x" }} {{ float64 "1e3" }} {{ toDecimal "0777" }} {{ toDecimal 9 }}',
    '1.5 2 0 1000 511 0',
  ],
  ['{{ toString 1.5 }} {{ toString nil }} {{ toStrings (list 1 nil "a") | toJson }}', '1.5 <nil> ["1","a"]'],
  [
    '{{ default "d" "" }} {{ default "d" 0 }} {{ default "d" "v" }} {{ default "d" }} {{ default "d" list }} {{ default "d" false }}',
    'd d v d d d',
  ],
  [
    '{{ empty dict }} {{ empty 1 }} {{ coalesce 0 "" "a" }} {{ all 1 "" }} {{ any 0 1 }} {{ all }} {{ ternary "a" "b" false }}',
    'true false a false true true b',
  ],
  [
    '{{ typeOf 1.0 }} {{ kindOf list }} {{ kindOf dict }} {{ kindOf nil }} {{ kindIs "string" "" }} {{ typeIs "int" 1 }} {{ kindIs "int64" (add 1 1) }}',
    'float64 slice map invalid true true true',
  ],
  ['{{ deepEqual (dict "a" (list 1)) (dict "a" (list 1)) }} {{ deepEqual 1 1.0 }}', 'true false'],
  ['{{ $a := dict "k" (dict) }}{{ $_ := set (deepCopy $a).k "x" 1 }}{{ $a }}', 'map[k:map[]]'],
])('renders %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});

test.each([['{{ fail "no" }}', 'error calling fail: no']])('refuses %s', (template, message) => {
  expect(() => renderSync(template)).toThrow(message);
});

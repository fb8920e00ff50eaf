import { renderSync } from './render';

// The expected text is what Helm 4.2 (Go 1.26 with Sprig) renders.
test.each([
  ['{{ printf "%7s|%.2t" -2 99.995 }}', '%!s(int=     -2)|%!t(float64=1e+02)'],
  [
    '{{ printf "%d|%5d|%-5d|%05d|%+d|% d|%.3d|%8.3d" 1 2 3 -4 5 6 7 8 }}',
    '1|    2|3    |-0004|+5| 6|007|     008',
  ],
  [
    '{{ printf "%b|%o|%#o|%O|%x|%#X|%#06x|%c|%q|%U|%#U" 5 8 8 8 255 255 255 233 97 233 233 }}',
    "101|10|010|0o10|ff|0XFF|0x0000ff|é|'a'|U+00E9|U+00E9 'é'",
  ],
  ['{{ printf "%s|%5s|%-5s|%.2s|%05s|%3s" "a" "é" "c" "éàü" "x" "😀" }}', 'a|    é|c    |éà|0000x|  😀'],
  [
    '{{ printf "%q|%+q|%#q|%#q|%q" "a\\"\\n\\x00é\\u00a0" "é😀" "a\\"b" "a`" "\\xff" }}',
    '"a\\"\\n\\x00é\\u00a0"|"\\u00e9\\U0001f600"|`a"b`|"a`"|"\\xff"',
  ],
  [
    '{{ printf "%x|%X|% x|%#x|%# x|%.1x" "hi" "é" "hi" "hi" "hi" "hi" }}',
    '6869|C3A9|68 69|0x6869|0x68 0x69|68',
  ],
  [
    '{{ printf "%f|%.2f|%8.2f|%-8.2f|%08.2f|%+.0f|%.0f|%.0f" 1.5 1.005 2.5 2.5 -2.5 0.5 1.5 2.5 }}',
    '1.500000|1.00|    2.50|2.50    |-0002.50|+0|2|2',
  ],
  [
    '{{ printf "%.2f|%.2f|%.1f|%.2f|%.0f|%f|%f" 0.001 0.006 9.96 0.004 0.6 0.0 1e21 }}',
    '0.00|0.01|10.0|0.00|1|0.000000|1000000000000000000000.000000',
  ],
  [
    '{{ printf "%e|%.2E|%.0e|%e|%.1e" 1234.5 0.00012 25.0 0.0 9.99 }}',
    '1.234500e+03|1.20E-04|2e+01|0.000000e+00|1.0e+01',
  ],
  [
    '{{ printf "%g|%g|%.3g|%.3g|%G|%.10g|%v|%.2v|%g|%.3g" 1e5 1e21 1234.5 100.0 1e-7 0.1 2.0 3.14159 0.0 0.0 }}',
    '100000|1e+21|1.23e+03|100|1E-07|0.1|2|3.1|0|0',
  ],
  ['{{ printf "%t|%v|%6v|%v|%s" true false true nil nil }}', 'true|false|  true|<nil>|%!s(<nil>)'],
  [
    '{{ printf "%T %T %T %T %T %T %T" 1 1.0 "" true list dict nil }}',
    'int float64 string bool []interface {} map[string]interface {} <nil>',
  ],
  [
    '{{ printf "%d|%s|%q|%3d" (list 1 "a") (list "a" 1 nil) (dict "k" "v") (list 1 2) }}',
    '[1 %!d(string=a)]|[a %!s(int=1) <nil>]|map["k":"v"]|[  1   2]',
  ],
  [
    '{{ printf "%#v|%+v" (dict "a" (list 1 "b" nil 1.5)) 1 }}',
    'map[string]interface {}{"a":[]interface {}{1, "b", interface {}(nil), 1.5}}|1',
  ],
  ['{{ printf "%d|%s|%f|%z" "a" 1 1 true }}', '%!d(string=a)|%!s(int=1)|%!f(int=1)|%!z(bool=true)'],
  [
    '{{ printf "%d %d" 1 }}|{{ printf "%d" 1 2 "a" }}|{{ printf "100%%" }}|{{ printf "%" }}',
    '1 %!d(MISSING)|1%!(EXTRA int=2, string=a)|100%|%!(NOVERB)',
  ],
  ['{{ printf "%[2]s %[1]s %s" "a" "b" }}|{{ printf "%[3]s" "a" }}', 'b a b|%!s(BADINDEX)'],
  ['{{ printf "%*d|%*d|%.*f|%*d" 3 1 -3 2 1 2.55 "a" 1 }}', '  1|2  |2.5|%!(BADWIDTH)1'],
])('renders %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});

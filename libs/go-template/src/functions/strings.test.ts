import { renderSync } from '../render';

// The expected text is what Helm 4.2 (Go 1.26 with Sprig) renders.
test.each([
  ['{{ contains "b" "abc" }} {{ hasPrefix "a" "abc" }} {{ hasSuffix "a" "abc" }}', 'true true false'],
  ['{{ replace "a" "$&" "banana" }} {{ replace "" "-" "a😀" }}', 'b$&n$&n$& -a-😀-'],
  [
    '{{ trim " \\t a b\\n\\u00a0" }}|{{ trimAll "$😀" "$😀a$b😀$" }}|{{ trimPrefix "a" "aab" }}|{{ trimSuffix "b" "abb" }}|{{ trimSuffix "" "a" }}',
    'a b|a$b|ab|ab|a',
  ],
  [
    '{{ trunc 2 "hello" }} {{ trunc -2 "hello" }} {{ trunc 9 "hi" }} {{ trunc -9 "hi" }} {{ trunc 1 "é" | b64enc }}',
    'he lo hi hi ww==',
  ],
  [
    '{{ substr 1 3 "hello" }} {{ substr -1 2 "hello" }} {{ substr 2 -1 "hello" }} {{ substr 2 99 "hello" }}',
    'el he llo llo',
  ],
  [
    '{{ abbrev 5 "hello world" }} {{ abbrev 3 "hello" }} {{ abbrevboth 5 10 "1234 5678 9123" }} {{ abbrevboth 9 10 "1234 5678 9123" }}',
    'he... hello ...5678... ...78 9123',
  ],
  [
    '{{ cat "a" 1 nil (list 2) }}|{{ quote "a\\"" 1 nil }}|{{ squote "a" 1 }}',
    'a 1 [2]|"a\\"" "1"|\'a\' \'1\'',
  ],
  ['{{ repeat 3 "ab" }}|{{ indent 2 "a\\nb" }}|{{ nindent 1 "a" }}', 'ababab|  a\n  b|\n a'],
  [
    '{{ wrap 5 "ab cd efghijkl mn o" }}|{{ wrapWith 5 "/" "ab cd efghijkl mn o" }}',
    'ab cd\nefghijkl\nmn o|ab cd/efghi/jkl/mn o',
  ],
  ['{{ plural "one" "many" 1 }} {{ plural "one" "many" 0 }}', 'one many'],
  [
    '{{ split "." "a.b." }} {{ (splitn "." 2 "a.b.c")._1 }} {{ splitList "" "aé" }} {{ splitList "," "" | len }} {{ splitn "," 0 "a" }}',
    'map[_0:a _1:b _2:] b.c [a é] 1 map[]',
  ],
  ['{{ join "," (list 1 nil "a") }} {{ join "," "a" }}|{{ join "," nil }}', '1,a a|'],
  [
    '{{ upper "aßé" }} {{ lower "AΣ" }} {{ title "hello wORLD a-b c_d it\'s" }} {{ untitle "Hello WORLD" }} {{ swapcase "This Is A.Test" }}',
    "AßÉ aσ Hello WORLD A-B C_d It'S hello wORLD tHIS iS a.tEST",
  ],
  ['{{ nospace " a b\\n" }} {{ initials "First  try" }}', 'ab Ft'],
  [
    '{{ range list "FirstName" "HTTPServer" "NoHTTPS" "GO_PATH" "a b-c" "http2xx" "HTTP20xOK" "Duration2m3s" "Bld4Floor3rd" "a.B" }}{{ snakecase . }} {{ end }}',
    'first_name http_server no_https go_path a_b_c http_2xx http_20x_ok duration_2m3s bld4_floor_3rd a.b ',
  ],
  ['{{ kebabcase "FirstName_x" }}', 'first-name-x'],
  [
    '{{ range list "http_server" "_camel_case" "some words" "a-b" "_complex__case_" "GOLANG_IS_GREAT" "alreadyCamel" }}{{ camelcase . }} {{ end }}',
    'HttpServer _CamelCase SomeWords AB _Complex_Case_ GolangIsGreat AlreadyCamel ',
  ],
])('renders %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});

test.each([
  ['{{ repeat -1 "a" }}', 'error calling repeat: strings: negative Repeat count'],
  ['{{ substr 3 1 "hello" }}', 'error calling substr: slice bounds out of range [3:1]'],
])('refuses %s', (template, message) => {
  expect(() => renderSync(template)).toThrow(message);
});

test('a long text is found after a near match', () => {
  const template =
    '{{ $a := repeat 300 "a" }}{{ print $a "x" $a "b!" | replace (print $a "b") "-" | trimPrefix $a }}';
  expect(renderSync(template)).toBe('x-!');
});

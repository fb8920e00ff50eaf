import { renderSync } from '../render';

// The expected text is what Helm 4.2 (Go 1.26 with Sprig) renders.
test.each([
  [
    '{{ regexMatch "^a.c$" "aéc" }} {{ regexMatch "(?i)B" "abc" }} {{ regexMatch "^b" "abc" }}',
    'true true false',
  ],
  [
    '{{ regexFind "[0-9]+" "é12b3" }}|{{ regexFind "x" "a" }}|{{ regexFindAll "[0-9]" "1a2b3" 2 }}|{{ regexFindAll "a*" "baaé" -1 | toJson }}',
    '12||[1 2]|["","aa",""]',
  ],
  [
    '{{ regexReplaceAll "a(x*)b" "-ab-axxb-" "${1}W" }} {{ regexReplaceAll "a(x*)b" "-axb-" "$1W$$$" }} {{ regexReplaceAll "a*" "baac" "-" }}',
    '-W-xxW- -$$- -b-c-',
  ],
  [
    '{{ regexReplaceAll "(?P<n>é)|(b)" "aéb" "[$n$2$0$9$constructor]" }} {{ regexReplaceAllLiteral "a" "bab" "$0" }}',
    'a[éé][bb] b$0b',
  ],
  [
    '{{ regexReplaceAll "foo|bar" "xfooybar" "-" }} {{ regexReplaceAll "oo" "foofoo" "-" }} {{ regexReplaceAll "\\\\bx" "x ax x" "-" }}',
    'x-y- f-f- - ax -',
  ],
  [
    '{{ regexSplit "z+" "pizza" -1 }} {{ regexSplit "" "abc" -1 }} {{ regexSplit "," "a,b,c," 2 }} {{ regexSplit "," ",a," -1 | toJson }} {{ regexSplit "," "" -1 | len }}',
    '[pi a] [a b c] [a b,c,] ["","a",""] 1',
  ],
  ['{{ regexQuoteMeta "1.2+[a]-b" }}', '1\\.2\\+\\[a\\]-b'],
])('renders %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});

test.each([
  ['{{ mustRegexMatch "(" "a" }}', 'error calling mustRegexMatch: error parsing regexp: missing closing )'],
])('refuses %s', (template, message) => {
  expect(() => renderSync(template)).toThrow(message);
});

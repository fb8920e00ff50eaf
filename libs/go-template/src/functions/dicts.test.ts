import { renderSync } from '../render';

// The expected text is what Helm 4.2 (Go 1.26 with Sprig) renders.
test.each([
  ['{{ dict "a" 1 2 3 "odd" }}', 'map[2:3 a:1 odd:]'],
  [
    '{{ $d := dict "a" 1 }}{{ get $d "a" }}|{{ get $d "b" }}|{{ set $d "b" 2 }}|{{ unset $d "a" }}|{{ hasKey $d "b" }}',
    '1||map[a:1 b:2]|map[b:2]|true',
  ],
  [
    '{{ $d := dict "a" 1 "b" 2 }}{{ pick $d "a" "z" }} {{ omit $d "a" }} {{ pluck "a" $d (dict) $d }} {{ keys $d | sortAlpha }} {{ values (dict "a" 1) }}',
    'map[a:1] map[b:2] [1 1] [a b] [1]',
  ],
  [
    '{{ merge (dict "a" 1 "e" "" "f" false "m" (dict "x" 1)) (dict "a" 2 "b" 3 "e" "s" "f" true "m" (dict "x" 2 "y" 3)) }}',
    'map[a:1 b:3 e:s f:true m:map[x:1 y:3]]',
  ],
  [
    '{{ mergeOverwrite (dict "a" 1 "t" true "l" (list 1) "m" (dict "x" 1 "z" 1)) (dict "a" 0 "t" false "l" (list 2) "m" (dict "x" 2)) }}',
    'map[a:0 l:[2] m:map[x:2 z:1] t:false]',
  ],
  [
    '{{ merge (dict "a" 1) (dict "a" nil "n" nil) }} {{ mergeOverwrite (dict "a" 1) (dict "a" nil "n" nil) }}',
    'map[a:1] map[a:<nil> n:<nil>]',
  ],
  [
    '{{ merge (dict "a" 1 "b" (dict "x" 1)) (dict "a" (dict "x" 1) "b" 1) }} {{ mergeOverwrite (dict "a" 1 "b" (dict "x" 1)) (dict "a" (dict "x" 1) "b" 1) }}',
    'map[a:1 b:map[x:1]] map[a:map[x:1] b:1]',
  ],
  [
    '{{ $d := dict "a" (dict "b" 1) }}{{ dig "a" "b" "no" $d }} {{ dig "a" "c" "no" $d }} {{ dig "z" "c" "no" $d }}',
    '1 no no',
  ],
])('renders %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});

test('keys and values come in key order', () => {
  expect(renderSync('{{ $d := dict "b" 1 "a" 2 }}{{ keys $d }} {{ values $d }}')).toBe('[a b] [2 1]');
});

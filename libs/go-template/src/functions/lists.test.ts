import { renderSync } from '../render';

// The expected text is what Helm 4.2 (Go 1.26 with Sprig) renders.
test.each([
  [
    '{{ append (list 1) 2 }} {{ prepend (list 1) 2 }} {{ concat (list 1) (list (list 2)) }} {{ mustPush list 1 }}',
    '[1 2] [2 1] [1 [2]] [1]',
  ],
  [
    '{{ $l := list 1 2 3 }}{{ first $l }} {{ last $l }} {{ rest $l }} {{ initial $l }} {{ reverse $l }} {{ $l }} {{ first list | kindOf }}',
    '1 3 [2 3] [1 2] [3 2 1] [1 2 3] invalid',
  ],
  [
    '{{ compact (list 0 "" "a" nil) }} {{ uniq (list 1 "1" 1 (list 1) (list 1)) }} {{ without (list 1 2 3) 1 3 }}',
    '[a] [1 1 [1]] [2]',
  ],
  ['{{ has 1 (list 1) }} {{ has "1" (list 1) }} {{ has 1 nil }}', 'true false false'],
  [
    '{{ $l := list 1 2 3 }}{{ slice $l 1 }} {{ slice $l 1 2 }} {{ slice $l }} {{ chunk 2 $l }}',
    '[2 3] [2] [1 2 3] [[1 2] [3]]',
  ],
  ['{{ sortAlpha (list "b" 10 "a" 9) }}', '[10 9 a b]'],
  [
    '{{ until 3 }} {{ until -2 }} {{ until 0 }} {{ untilStep 1 8 3 }} {{ untilStep 3 0 -2 }} {{ untilStep 0 3 -1 }} {{ untilStep 0 3 0 }}',
    '[0 1 2] [0 -1] [] [1 4 7] [3 1] [] []',
  ],
  [
    '{{ seq 3 }}|{{ seq 0 }}|{{ seq 2 -1 }}|{{ seq 0 2 5 }}|{{ seq 0 -2 -5 }}|{{ seq 0 -1 3 }}|{{ seq 3 1 0 }}|{{ seq }}',
    '1 2 3|1 0|2 1 0 -1|0 2 4|0 -2 -4|||',
  ],
])('renders %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});

test.each([
  ['{{ slice (list 1) 0 5 }}', 'error calling slice: slice index out of bounds'],
  ['{{ first "a" }}', 'wrong type for value; expected []interface {}; got string'],
])('refuses %s', (template, message) => {
  expect(() => renderSync(template)).toThrow(message);
});

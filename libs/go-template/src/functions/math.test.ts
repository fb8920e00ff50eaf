import { renderSync } from '../render';

// The expected text is what Helm 4.2 (Go 1.26 with Sprig) renders.
test.each([
  [
    '{{ add 1 "2" 3.9 }} {{ add1 1 }} {{ sub 1 3 }} {{ mul 2 3 4 }} {{ div -7 2 }} {{ mod -7 2 }} {{ max 1 3 2 }} {{ min 2 1 }}',
    '6 2 -2 24 -3 -1 3 1',
  ],
  ['{{ add 9223372036854775807 1 }}', '-9223372036854775808'],
  [
    '{{ addf 0.1 0.2 }} {{ subf 0.3 0.1 }} {{ mulf 1.1 1.1 }} {{ divf 2 3 }} {{ divf -10 4 }} {{ add1f 0.5 }} {{ mulf 1000 1000 }} {{ divf 1 0.001 }}',
    '0.3 0.2 1.21 0.6666666666666667 -2.5 1.5 1e+06 1000',
  ],
  [
    '{{ maxf 1 2.5 }} {{ minf 1 2.5 }} {{ ceil 1.1 }} {{ floor -1.1 }} {{ round 123.555 2 }} {{ round 2.5 0 }} {{ round -2.4 0 }} {{ round 2.4 0 0.3 }}',
    '2.5 1 2 -2 123.56 3 -3 3',
  ],
])('renders %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});

test.each([
  ['{{ div 1 0 }}', 'error calling div: division by zero'],
  ['{{ divf 1 0 }}', 'error calling divf: division by zero'],
])('refuses %s', (template, message) => {
  expect(() => renderSync(template)).toThrow(message);
});

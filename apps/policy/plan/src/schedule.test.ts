import { isDue, memoryFor, msUntilDue } from './schedule';

const policyWith = (compliant, status = {}) => ({
  metadata: { name: 'rule', uid: 'a', generation: 1 },
  spec: { evaluationInterval: { compliant, noncompliant: '1s' } },
  status: { compliant: 'Compliant', lastEvaluatedGeneration: 1, ...status },
});

test.each([
  ['watch', policyWith(''), { evaluatedAt: 0 }, true],
  ['an interval that has not passed', policyWith('1m'), { evaluatedAt: 0 }, false],
  ['an interval that has', policyWith('1.5s'), { evaluatedAt: 0 }, true],
  ["the other state's interval", policyWith('1m', { compliant: 'NonCompliant' }), { evaluatedAt: 0 }, true],
  ['an interval after a restart', policyWith('1m'), {}, true],
  ['never after a restart', policyWith('never'), {}, false],
  ['never with a new generation', policyWith('never', { lastEvaluatedGeneration: 0 }), {}, true],
  ['never with a trigger', policyWith('never'), { again: true }, true],
])('%s', (_name, policy, remembered, due) => {
  expect(isDue(policy, { ...memoryFor(policy, undefined), ...remembered }, 2000)).toBe(due);
});

test.each([
  ['watch', undefined],
  ['0s', 0],
  ['1h30m', 5_400_000],
  ['soon', 10_000],
])('the wait under %s', (interval, ms) => {
  const policy = policyWith(interval);
  expect(msUntilDue(policy, { ...memoryFor(policy, undefined), evaluatedAt: 5 }, 5)).toBe(ms);
});

import { MUTATIONS, mutated } from './mutants';

test.each(Object.entries(MUTATIONS))('the guard %s is where its mutation expects it', (_, mutation) => {
  expect(mutated(mutation)).not.toContain(mutation.guard);
});

test('a guard that has moved is an error, not a mutant that changes nothing', () => {
  expect(() => mutated({ ...MUTATIONS.crdCheck, guard: 'no such text' })).toThrow(
    'no longer has exactly one',
  );
});

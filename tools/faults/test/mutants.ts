// Each guard, as the edit that switches it off. The product has no such switch.
import { readFileSync } from 'node:fs';
import { shippedPath } from '@tessera/testing';
import { build } from 'esbuild';
import { BUNDLE_OPTIONS } from '../../workspace/bundle.mjs';

export const MUTATIONS = {
  uidOnDeletes: {
    file: 'libs/apply/src/writer.ts',
    guard: 'preconditions: { uid, ',
    without: 'preconditions: { ',
  },
  crdCheck: {
    file: 'libs/runtime/src/reconcile/attempt.ts',
    guard: 'return !definition || isTerminating(definition);',
    without: 'return false;',
  },
  terminatingJob: {
    file: 'apps/jobs/plan/src/life.ts',
    guard: 'if (!stored || isTerminating(stored)) {',
    without: 'if (!stored) {',
  },
  gate: {
    file: 'libs/frontend-api/src/releases/hold.ts',
    guard: 'if (current && current === admitted) return undefined;',
    without: 'if (current) return undefined;',
  },
  splitKeys: {
    file: 'libs/runtime/src/replicas/membership.ts',
    guard: 'const held = leases.filter(counts);',
    without:
      'const held = leases.filter(counts).filter(({ metadata }) => metadata.name === this.#name.name);',
  },
  completeConditions: {
    file: 'libs/runtime/src/status/status.ts',
    guard: "finding === 'kept' ? before : undefined",
    without: 'undefined',
  },
};

export function mutated({ file, guard, without }) {
  const parts = readFileSync(shippedPath(file), 'utf8').split(guard);
  if (parts.length !== 2)
    throw new Error(`${file} no longer has exactly one \`${guard}\`: update tools/faults/test/mutants.ts`);
  return parts.join(without);
}

/** Bundles an app without one guard. */
export async function buildMutant(app, mutation, outfile) {
  let applied = false;
  const setup = ({ onLoad }) =>
    onLoad({ filter: new RegExp(`/${mutation.file}$`) }, () => {
      applied = true;
      return { contents: mutated(mutation), loader: 'ts' };
    });
  await build({
    ...BUNDLE_OPTIONS,
    entryPoints: [`apps/${app}/src/main.ts`],
    outfile,
    plugins: [...BUNDLE_OPTIONS.plugins, { name: 'mutant', setup }],
  });
  if (!applied) throw new Error(`${app} does not use ${mutation.file}`);
  return outfile;
}

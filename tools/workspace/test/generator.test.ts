import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, workspaceCopy } from './workspace-copy';

const copy = workspaceCopy();
afterAll(() => copy.remove());

const succeeds = (...command) =>
  expect(copy.run(...command)).toEqual({ status: 0, output: expect.any(String) });

test('a generated controller builds, lints and passes its test', () => {
  copy.take(
    'apps',
    'libs',
    'tools',
    'deploy',
    'docs',
    'jest.config.mjs',
    'package-lock.json',
    '.prettierrc.json',
  );
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  for (const project of Object.keys(packages).filter((path) => /^(apps|libs|tools)\//.test(path)))
    copy.link(project);

  succeeds('npx', 'nx', 'generate', '@tessera/workspace:controller', 'price-list', '--skipInstall');
  for (const project of ['apps/price-list', 'apps/price-list/plan']) copy.link(project);
  succeeds('npm', 'run', 'generate');
  succeeds('npx', 'prettier', '--check', 'apps/price-list', 'tools/generate');
  succeeds('npx', 'nx', 'run-many', '--projects=price-list', '--targets=build,lint,typecheck,test');
}, 600_000);

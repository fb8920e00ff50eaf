// Installs dependencies and programs, builds what is stale, then runs jest. Usage: test.mjs [JEST_ARG...]
import { spawnSync } from 'node:child_process';
import { build, bundlePath } from './build.mjs';
import { root } from './install.mjs';

function node(...args) {
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

await build();
node(bundlePath('local'), '--install-only');
node(
  '--experimental-vm-modules',
  '--disable-warning=ExperimentalWarning',
  'node_modules/jest/bin/jest.js',
  ...process.argv.slice(2),
);

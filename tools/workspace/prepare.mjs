// npm's `prepare`: builds what a package needs, for `npm pack` and for an install from git.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { buildInstalled, entryPoints } from './build.mjs';
import { installDependencies, root } from './install.mjs';

// In a checkout every script builds what it needs, so `npm ci` stays quick. That also ends the recursion below.
if (process.env.npm_command !== 'ci') {
  // `npm install --global` gives this script no dev dependencies. Otherwise npm has just installed them, and
  // running `npm ci` from inside it would delete its work.
  if (!existsSync(join(root, 'node_modules/esbuild'))) await installDependencies();
  await buildInstalled([...Object.keys(entryPoints('apps')), 'local']);
}

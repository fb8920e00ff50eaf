// npm's `prepare`: builds what a package needs, for `npm pack` and for an install from git.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildInstalled, entryPoints } from './build.mjs';
import { installDependencies, root } from './install.mjs';

// In a checkout every script builds what it needs, so `npm ci` stays quick. That also ends the recursion below.
if (process.env.npm_command !== 'ci') {
  // `npm install --global` gives this script no dev dependencies. Otherwise npm has just installed them, and
  // running `npm ci` from inside it would delete its work.
  if (!existsSync(join(root, 'node_modules/esbuild'))) await installDependencies();
  await buildInstalled([...Object.keys(entryPoints('apps')), 'local']);
}

// To prepare a git dependency npm runs `npm install` in a temporary clone, and then this script once more. With
// --global that inner install leaves a link to the clone where the package is about to be unpacked, and the
// package would vanish with the clone.
const {
  npm_config_global: global,
  npm_config_global_prefix: prefix,
  _PACOTE_NO_PREPARE_: inner,
} = process.env;
if (global === 'true' && prefix && !inner && basename(root).startsWith('git-clone')) {
  const destination = join(prefix, 'lib/node_modules/tessera');
  if (existsSync(destination) && realpathSync(destination) === realpathSync(root)) {
    unlinkSync(destination);
    mkdirSync(destination);
  }
}

// Runs before anything is installed, so it is plain JavaScript with no dependencies.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** When a file below the root last changed, or undefined if it is missing. */
export const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs;

export function stop(message) {
  console.error(`tessera: ${message}`);
  process.exit(1);
}

/** Runs `npm ci` unless the installed packages are newer than the lock file. */
export function installDependencies() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    stop(`Node ${process.versions.node} is too old. Install 20.19 or later from https://nodejs.org`);
  }
  if (modified('node_modules/.package-lock.json') >= modified('package-lock.json')) return;
  console.error('Installing npm dependencies…');
  // npm's output goes to stderr: stdout belongs to the command that the user asked for.
  const npm = spawnSync('npm', ['ci', '--include=dev', '--no-audit', '--loglevel=error'], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
  if (npm.status !== 0) stop('`npm ci` failed. Check that the npm registry is reachable, then run it again.');
}

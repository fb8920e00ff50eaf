// Bundles each app and tool into dist/<name>.mjs. Usage: build.mjs [NAME...]
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundle } from './bundle.mjs';
import { installDependencies, root, stop } from './install.mjs';

/** Bundle name to entry point, for every project below `folder` that has a src/main.ts. */
export function entryPoints(folder) {
  const entries = readdirSync(join(root, folder)).map((name) => [name, `${folder}/${name}/src/main.ts`]);
  return Object.fromEntries(entries.filter(([, path]) => existsSync(join(root, path))));
}

/** The bundles that a program loads or serves, by its name. They are built with it, as dist/<name>.<part>.mjs. */
const partsOf = (name) => ({
  local: `apps/${name}/local/index.ts`,
  ...(name === 'cli' && { page: 'apps/console/src/main.tsx' }),
});

/** A controller runs nearly all of its code. A command runs little of the CLI's, and would wait for the rest to compile. */
const chunkPrefixOf = (name) => (name === 'cli' ? 'cli.chunk-' : undefined);

export const bundlePath = (name) => join(root, 'dist', `${name}.mjs`);
const inputsPath = (name) => join(root, 'dist', `${name}.inputs.json`);

const digests = new Map();

/** Of a file below the root, or undefined if it is missing. */
function digestOf(path) {
  const file = join(root, path);
  if (!digests.has(path) && existsSync(file))
    digests.set(path, createHash('sha256').update(readFileSync(file)).digest('hex'));
  return digests.get(path);
}

/** nx caches the `build` target. The npm scripts ask this instead, since nx takes seconds to start. */
function isFresh(name) {
  if (!existsSync(bundlePath(name)) || !existsSync(inputsPath(name))) return false;
  const inputs = JSON.parse(readFileSync(inputsPath(name), 'utf8'));
  return Object.entries(inputs).every(([path, digest]) => digestOf(path) === digest);
}

/** Several clusters may start at once, and none may see half a bundle. */
function writeAtomically(path, content) {
  const partial = `${path}.${process.pid}.partial`;
  writeFileSync(partial, content, { mode: 0o755 });
  renameSync(partial, path);
}

async function writeBundle(name, entryPoint) {
  const chunkPrefix = chunkPrefixOf(name);
  const { code, chunks, sources } = await bundle(entryPoint, { chunkPrefix }).catch(() =>
    stop(`${entryPoint} does not build`),
  );
  const inputs = [
    ...sources,
    'package-lock.json',
    ...['build', 'bundle', 'slim'].map((file) => `tools/workspace/${file}.mjs`),
  ];
  const dist = join(root, 'dist');
  mkdirSync(dist, { recursive: true });
  for (const [file, text] of chunks) writeAtomically(join(dist, file), text);
  writeAtomically(bundlePath(name), code);
  for (const file of chunkPrefix ? readdirSync(dist) : []) {
    if (file.startsWith(chunkPrefix) && file.endsWith('.mjs') && !chunks.has(file))
      rmSync(join(dist, file), { force: true });
  }
  writeAtomically(
    inputsPath(name),
    JSON.stringify(Object.fromEntries(inputs.map((path) => [path, digestOf(path)]))),
  );
}

/** Builds those of the named bundles, or of all, whose sources have changed. */
export async function build(names = []) {
  await installDependencies();
  await buildInstalled(names);
}

export async function buildInstalled(names) {
  const entries = { ...entryPoints('apps'), ...entryPoints('tools') };
  let built = false;
  for (const name of names.length > 0 ? names : Object.keys(entries)) {
    if (!entries[name]) stop(`there is no ${name} to build. Choose from: ${Object.keys(entries).join(', ')}`);
    const outputs = { [name]: entries[name] };
    for (const [part, entry] of Object.entries(partsOf(name))) {
      if (existsSync(join(root, entry))) outputs[`${name}.${part}`] = entry;
      else rmSync(bundlePath(`${name}.${part}`), { force: true });
    }
    for (const [output, entry] of Object.entries(outputs)) {
      if (isFresh(output)) continue;
      await writeBundle(output, entry);
      built = true;
    }
  }
  // Its service would hold hundreds of megabytes for as long as the cluster runs.
  if (built) await (await import('esbuild')).stop();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await build(process.argv.slice(2));

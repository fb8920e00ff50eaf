// Turns one entry point into the text of one file that needs nothing but Node, or for a page, a browser.
import { basename } from 'node:path';
import { root } from './install.mjs';
import { licenceComment } from './licences.mjs';
import { ALIASES, withAsciiComments, withoutUnusedParts } from './slim.mjs';

export const BUNDLE_OPTIONS = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  alias: ALIASES,
  logLevel: 'error',
  plugins: [withoutUnusedParts],
  banner: {
    js: "#!/usr/bin/env node\nimport { createRequire as bundleRequire } from 'node:module';\nconst require = bundleRequire(import.meta.url);",
  },
};

const PAGE_OPTIONS = {
  absWorkingDir: root,
  bundle: true,
  platform: 'browser',
  format: 'esm',
  target: 'es2023',
  loader: { '.css': 'text' },
  logLevel: 'error',
};

const splitOptions = (chunkPrefix) => ({
  splitting: true,
  outdir: 'dist',
  chunkNames: `${chunkPrefix}[hash]`,
  outExtension: { '.js': '.mjs' },
});

/**
 * The bundle's `code`, and the workspace's own `sources` that went into it. With a `chunkPrefix`, what the code
 * imports on demand is in `chunks`, by the names of the files that must lie beside it.
 */
export async function bundle(entryPoint, { chunkPrefix } = {}) {
  const esbuild = await import('esbuild');
  const { metafile, outputFiles } = await esbuild.build({
    ...(entryPoint.endsWith('.tsx') ? PAGE_OPTIONS : BUNDLE_OPTIONS),
    ...(chunkPrefix && splitOptions(chunkPrefix)),
    entryPoints: [entryPoint],
    metafile: true,
    write: false,
  });
  const contained = Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0 && !path.startsWith('unused:')),
  );
  const chunks = outputFiles.filter(({ path }) => chunkPrefix && basename(path).startsWith(chunkPrefix));
  const main = outputFiles.find((file) => !chunks.includes(file));
  return {
    code: withAsciiComments(
      `${main.text}\n${licenceComment(contained, chunkPrefix && `${chunkPrefix}*.mjs`)}`,
    ),
    chunks: new Map(chunks.map(({ path, text }) => [basename(path), withAsciiComments(text)])),
    sources: Object.keys(metafile.inputs).filter((path) => !path.includes('node_modules/')),
  };
}

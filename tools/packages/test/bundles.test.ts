import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stop } from 'esbuild';
import { bundle } from '../../workspace/bundle.mjs';
import { root } from '../../workspace/install.mjs';
import { licenceComment } from '../../workspace/licences.mjs';
import { readManifest } from '../libraries.mjs';

let code: string;
/** From the comment that esbuild puts above each file's code. */
let files: string[];

beforeAll(async () => {
  ({ code } = await bundle('tools/packages/test/every-library.ts'));
  files = [...code.matchAll(/^\/\/ (node_modules\/\S+)$/gm)].map(([, path]) => path);
});
afterAll(() => stop());

const words = (text) => text.trim().split(/\s+/).join(' ');
const below = (folder) => files.filter((file) => file.startsWith(`node_modules/${folder}`));

describe('licences', () => {
  const notices = () =>
    words(code.split('// Licences of the software in this file')[1].replace(/^\/\//gm, ''));

  test('every package in a bundle is named there with its version', () => {
    const folders = new Set(files.map((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)[0]));
    expect(folders.size).toBeGreaterThan(20);
    const names = [...folders]
      .map((folder) => readManifest(join(root, folder)))
      .map(({ name, version }) => `${name} ${version}`);
    const text = notices();
    expect(names.filter((name) => !text.includes(name))).toEqual([]);
  });

  test.each([
    'LICENSE',
    'node_modules/yaml/LICENSE',
    'node_modules/nats/LICENSE',
    'node_modules/ms/license.md',
  ])('a bundle has the whole of %s', (file) =>
    expect(notices()).toContain(words(readFileSync(join(root, file), 'utf8'))),
  );

  test('a package without a licence file is refused by name', () => {
    expect(() => licenceComment(['node_modules/@tessera/packages/pack.mjs'])).toThrow(
      '@tessera/packages has no licence file',
    );
  });
});

test("the CLI's main file leaves the commands to its chunks, and has their licences", async () => {
  const { code: main, chunks } = await bundle('apps/cli/src/main.ts', { chunkPrefix: 'cli.chunk-' });
  const texts = [main, ...chunks.values()];
  const imported = texts.flatMap((text) => text.match(/cli\.chunk-\w+\.mjs/g) ?? []);
  expect(new Set(imported)).toEqual(new Set(chunks.keys()));
  expect(main).not.toContain('// node_modules/nats/');
  expect(main).toContain(`nats ${readManifest(join(root, 'node_modules/nats')).version}`);
});

describe('slimming', () => {
  test.each(['@kubernetes/client-node', 'yaml', 'zod'])('%s is pinned exactly', (name) => {
    expect(readManifest(root).devDependencies[name]).toBe(
      readManifest(join(root, 'node_modules', name)).version,
    );
  });

  test('the Kubernetes client comes without its generated API and its transport', () => {
    expect(files).toContain('node_modules/@kubernetes/client-node/dist/config.js');
    expect([...below('@kubernetes/client-node/dist/gen/'), ...below('node-fetch/')]).toEqual([]);
  });

  test('zod comes with English messages only', () => {
    expect(files.filter((file) => file.includes('/locales/'))).toEqual(['node_modules/zod/v4/locales/en.js']);
  });

  test('yaml comes in the build that reads no environment variables', () => {
    expect(below('yaml/browser/')).not.toEqual([]);
    expect(below('yaml/dist/')).toEqual([]);
    expect(code.includes('LOG_TOKENS')).toBe(false);
  });

  test('every character fits one byte', () => {
    expect(code.match(/[\u0100-\uffff]/g)).toBeNull();
  });

  test('what is left still works', () => {
    const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module'], {
      input: code,
      encoding: 'utf8',
    });
    expect(stderr).toBe('');
    expect(JSON.parse(stdout)).toEqual({
      run: 'function',
      yaml: { list: ['a', 'b'] },
      message: 'Invalid input: expected string, received number',
      server: 'https://127.0.0.1',
    });
  });
});

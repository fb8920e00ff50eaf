import { spawnSync } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';

const root = fileURLToPath(new URL('../../..', import.meta.url));
const CONFIG = [
  'package.json',
  'nx.json',
  'eslint.config.mjs',
  'tsconfig.base.json',
  'tsconfig.json',
  '.gitignore',
];
const PROJECTS = [
  'apps/jobs',
  'apps/jobs/plan',
  'apps/workloads/plan',
  'apps/cli',
  'libs/kube',
  'libs/objects',
  'libs/testing',
];
const BOUNDARY = '@nx/enforce-module-boundaries';

/** The importing project, what it imports, and the rule that must object. */
const FORBIDDEN = [
  ['apps/jobs', '@tessera/workloads-plan', BOUNDARY],
  ['apps/jobs', '../../workloads/plan/src/index', BOUNDARY],
  ['apps/jobs', '@tessera/testing', BOUNDARY],
  ['apps/jobs/plan', '@tessera/workloads-plan', BOUNDARY],
  ['apps/jobs/plan', '@tessera/kube', BOUNDARY],
  ['apps/jobs/plan', 'node:fs', 'no-restricted-imports'],
  ['apps/jobs/plan', 'dns', 'no-restricted-imports'],
  ['libs/kube', '@tessera/workloads-plan', BOUNDARY],
];
const ALLOWED = [
  ['apps/jobs', '@tessera/jobs-plan'],
  ['apps/jobs', '@tessera/kube'],
  ['apps/jobs/plan', '@tessera/objects'],
  ['apps/jobs/plan', 'node:crypto'],
  ['apps/cli', '@tessera/workloads-plan'],
];

const copy = mkdtempSync(join(tmpdir(), 'tessera-lint-'));
const fileOf = (project, target) => join(copy, project, 'src', `${target.replace(/\W/g, '')}.ts`);
const reportOn = (project, target) =>
  lint.output.split('\n\n').find((block) => block.includes(fileOf(project, target)));
let lint;

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

// The real configuration around empty projects, in a folder with no cached project graph: without a graph the
// boundary rule is skipped with only a warning.
beforeAll(() => {
  for (const file of CONFIG) cpSync(join(root, file), join(copy, file));
  mkdirSync(join(copy, 'node_modules/@tessera'), { recursive: true });
  for (const name of readdirSync(join(root, 'node_modules'))) {
    if (name !== '@tessera' && name !== '.cache')
      symlinkSync(join(root, 'node_modules', name), join(copy, 'node_modules', name));
  }
  for (const project of PROJECTS) {
    for (const file of ['package.json', 'tsconfig.json'])
      cpSync(join(root, project, file), join(copy, project, file));
    write(join(copy, project, 'src/index.ts'), 'export const nothing = 0;\n');
    const { name } = JSON.parse(readFileSync(join(root, project, 'package.json'), 'utf8'));
    symlinkSync(join(copy, project), join(copy, 'node_modules', name));
  }
  for (const [project, target] of [...FORBIDDEN, ...ALLOWED])
    write(fileOf(project, target), `export * from '${target}';\n`);

  // An outer nx run would otherwise lend this one its workspace.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(NX_|npm_)/.test(name)));
  const { status, stdout, stderr } = spawnSync('npm', ['run', 'lint'], { cwd: copy, env, encoding: 'utf8' });
  lint = { status, output: stripVTControlCharacters(stdout + stderr).replaceAll('\r', '') };
}, 300_000);

afterAll(() => rmSync(copy, { recursive: true, force: true }));

test('a forbidden import fails `npm run lint`', () => {
  expect(lint).toEqual({ status: 1, output: expect.stringContaining(BOUNDARY) });
});

test.each(FORBIDDEN)('%s may not import %s', (project, target, rule) => {
  expect(reportOn(project, target)).toContain(rule);
});

test.each(ALLOWED)('%s may import %s', (project, target) => {
  expect(reportOn(project, target)).toBeUndefined();
});

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { workspaceCopy } from './workspace-copy';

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

const copy = workspaceCopy();
const fileOf = (project, target) => join(copy.dir, project, 'src', `${target.replace(/\W/g, '')}.ts`);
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
  for (const project of PROJECTS) {
    copy.take(`${project}/package.json`, `${project}/tsconfig.json`);
    write(join(copy.dir, project, 'src/index.ts'), 'export const nothing = 0;\n');
    copy.link(project);
  }
  for (const [project, target] of [...FORBIDDEN, ...ALLOWED])
    write(fileOf(project, target), `export * from '${target}';\n`);
  lint = copy.run('npm', 'run', 'lint');
}, 300_000);

afterAll(() => copy.remove());

test('a forbidden import fails `npm run lint`', () => {
  expect(lint).toEqual({ status: 1, output: expect.stringContaining(BOUNDARY) });
});

test.each(FORBIDDEN)('%s may not import %s', (project, target, rule) => {
  expect(reportOn(project, target)).toContain(rule);
});

test.each(ALLOWED)('%s may import %s', (project, target) => {
  expect(reportOn(project, target)).toBeUndefined();
});

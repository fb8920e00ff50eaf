import { type Command, Option } from 'commander';
import { addExamples } from '../examples';
import type { LintFlags } from './lint';
import type { RenderFlags } from './render';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function withFiles(command: Command, { required }: { required: boolean }): Command {
  const files = new Option(
    '-f, --filename <path>',
    'a file, a folder, or - for standard input; may be repeated',
  );
  return command
    .addOption(files.argParser(collect).makeOptionMandatory(required))
    .option('-R, --recursive', 'also read the subfolders of each folder')
    .option('-p, --param <NAME=VALUE>', 'a parameter for OpenShift Templates; may be repeated', collect)
    .option('--param-file <file>', 'a file of NAME=VALUE lines; -p wins over it');
}

const output = (fallback: string, ...others: string[]): Option =>
  new Option('-o, --output <format>', 'the output format').choices([fallback, ...others]).default(fallback);

const NAMESPACE = '-n, --namespace <name>';
const OF_MANIFESTS = 'the namespace of manifests that name none';

function addRender(program: Command): void {
  const command = program
    .command('render')
    .description('Print the objects that the controllers would make, with no cluster');
  withFiles(command, { required: true })
    .option(NAMESPACE, `${OF_MANIFESTS} (default: "default")`)
    .addOption(output('yaml', 'json'))
    .action(async (flags: RenderFlags) => (await import('./render')).render(flags));
  addExamples(command, {
    'Everything that a folder of manifests leads to': '-f deploy/',
    'An OpenShift Template and its environment, as one JSON List':
      '-f frontend.yaml -f environment.yaml -p ENV_NAME=stage -p IMAGE_TAG=1 -o json',
  });
}

function addLint(program: Command): void {
  const command = program
    .command('lint')
    .description('Check manifests against the schemas and each other. Exits 1 on errors');
  withFiles(command, { required: true })
    .option(NAMESPACE, `${OF_MANIFESTS} (default: "default")`)
    .addOption(output('text', 'json', 'github'))
    .option('--strict', 'also exit 1 on warnings')
    .action(async (flags: LintFlags) => (await import('./lint')).lint(flags));
  addExamples(command, {
    'Check a whole environment': '-R -f environments/stage/',
    'Annotate a pull request from GitHub Actions, and fail on warnings': '-f deploy/ -o github --strict',
  });
}

export function addFrontendCommands(program: Command): void {
  for (const add of [addRender, addLint]) add(program);
}

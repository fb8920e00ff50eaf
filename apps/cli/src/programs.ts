// `run` and `local` hand this process over to a neighbouring bundle, so that signals and exit codes are its own.
import { existsSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Argument, type Command } from 'commander';
import { addExamples } from './examples';

const ROLES = new URL('../deploy/chart/generated/rbac/', import.meta.url);

/** Each controller ships with its roles. */
export function controllerNames(): string[] {
  return existsSync(ROLES) ? readdirSync(ROLES).map((file) => basename(file, '.yaml')) : [];
}

/** The program parses its own flags, so it gets every word but those that chose it. */
async function become(name: string, chosenBy: string[]): Promise<void> {
  const bundle = new URL(`${name}.mjs`, import.meta.url);
  if (!existsSync(bundle)) throw new Error(`${fileURLToPath(bundle)} is missing; run \`npm run build\``);
  const args = process.argv.slice(2);
  for (const word of chosenBy) args.splice(args.indexOf(word), 1);
  process.argv = [process.execPath, fileURLToPath(bundle), ...args];
  await import(bundle.href);
}

export function addProgramCommands(program: Command): void {
  const passing = (command: Command): Command => command.helpOption(false).allowUnknownOption();

  const run = passing(program.command('run'))
    .description('Start one controller. `run CONTROLLER --help` lists its flags')
    .addArgument(new Argument('[controller]', `one of ${controllerNames().join(', ')}`))
    .argument('[flags...]', "the controller's own")
    .action(async (name: string | undefined) => {
      if (name === undefined || name === '--help' || name === '-h')
        return run.help({ error: name === undefined });
      if (!controllerNames().includes(name)) {
        throw new Error(`there is no controller ${name}; choose from ${controllerNames().join(', ')}`);
      }
      await become(name, ['run', name]);
    });
  addExamples(run, {
    'Run workloads against the current context': 'workloads --nats-url nats://127.0.0.1:4222',
  });

  passing(program.command('local'))
    .description('Start a local cluster with every controller. `local --help` lists its flags')
    .argument('[flags...]')
    .action(() => become('local', ['local']));
}

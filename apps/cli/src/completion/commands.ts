import { basename } from 'node:path';
import { Argument, type Command } from 'commander';
import { addExamples } from '../examples';
import { SCRIPTS } from './scripts';

/** kubectl completes a plugin's words by running the program of this name. */
const KUBECTL_COMPLETER = 'kubectl_complete-tessera';

export function addCompletionCommand(program: Command): void {
  const command = program
    .command('completion')
    .description('Print the completion script for a shell')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => void process.stdout.write(SCRIPTS[shell]));
  addExamples(command, {
    'Complete `tessera` in every new bash; `kubectl tessera` completes through kubectl':
      'bash > ~/.local/share/bash-completion/completions/tessera',
  });
}

/** Answers a shell's request, if this run is one. Half-typed flags must not reach the parser. */
export async function answeredCompletion(program: Command): Promise<boolean> {
  const [, self = '', ...args] = process.argv;
  const fromKubectl = basename(self) === KUBECTL_COMPLETER;
  if (!fromKubectl && args[0] !== '__complete') return false;
  const { complete } = await import('./candidates');
  process.stdout.write(`${(await complete(program, args.slice(fromKubectl ? 0 : 1))).join('\n')}\n`);
  return true;
}

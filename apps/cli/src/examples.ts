import type { Command } from 'commander';

/** Ends a command's help with examples, each given as its purpose and its arguments. */
export function addExamples(command: Command, examples: Record<string, string>): void {
  const usage = `${command.parent?.name()} ${command.name()}`;
  const lines = Object.entries(examples).map(([purpose, args]) =>
    `  # ${purpose}\n  ${usage} ${args}`.trimEnd(),
  );
  command.addHelpText('after', `\nExamples:\n${lines.join('\n\n')}`);
}

// kubectl's command line is looser than commander's, and its users type what kubectl takes.
import type { Command, Option } from 'commander';

export function subcommandOf(command: Command, word: string): Command | undefined {
  return command.commands.find((one) => one.name() === word || one.aliases().includes(word));
}

export function optionsOf(command: Command): Option[] {
  return [...command.options, ...(command.parent ? optionsOf(command.parent) : [])];
}

function optionsBelow(command: Command): Option[] {
  return command.commands.flatMap((one) => [...one.options, ...optionsBelow(one)]);
}

/** The flag may belong to a command whose word is still to come. */
export function optionOf(command: Command, flag: string): Option | undefined {
  return [...optionsOf(command), ...optionsBelow(command)].find(
    ({ long, short }) => flag === long || flag === short,
  );
}

/** Moves the command's words ahead of all flags, and spells out `-n=shop` and `--watch=true`. */
export function inCommandersForm(program: Command, typed: readonly string[]): string[] {
  const pending = [...typed];
  const path: string[] = [];
  const rest: string[] = [];
  let command = program;
  let hasOperand = false;
  for (let word = pending.shift(); word !== undefined; word = pending.shift()) {
    const next = hasOperand ? undefined : subcommandOf(command, word);
    if (next) {
      command = next;
      path.push(word);
    } else if (word === '--') rest.push(word, ...pending.splice(0));
    else if (optionOf(command, word)?.required) rest.push(word, ...pending.splice(0, 1));
    else {
      hasOperand ||= !word.startsWith('-');
      rest.push(...spelledOut(command, word));
    }
  }
  return [...path, ...rest];
}

function spelledOut(command: Command, word: string): string[] {
  const [flag = '', value] = word.split(/=(.*)/s);
  const option = optionOf(command, flag);
  if (!option || value === undefined || optionOf(command, word)) return [word];
  if (option.required) return [`${option.long ?? flag}=${value}`];
  if (value !== 'false') return [value === 'true' ? flag : word];
  const negation = `--no-${option.name()}`;
  return !option.negate && optionOf(command, negation) ? [negation] : [];
}

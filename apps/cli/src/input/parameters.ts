import { InputError } from '../problem';
import { nameOfFile, readText } from './files';

export interface ParameterOptions {
  /** Each is `NAME=VALUE`. */
  param?: string[];
  paramFile?: string;
}

export async function parametersOf({
  param = [],
  paramFile,
}: ParameterOptions): Promise<Map<string, string>> {
  const filed = paramFile === undefined ? [] : await readParameterFile(paramFile);
  return new Map([...filed, ...param.map(splitParameter)]);
}

export function splitParameter(text: string): [string, string] {
  const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new Error('-p takes NAME=VALUE, where NAME has only letters, digits and "_"');
  return [name, value];
}

/** Node's `parseEnv` passes over a bad line, and in Node 20 also loses the line after an indented comment. */
async function readParameterFile(path: string): Promise<[string, string][]> {
  const lines = (await readText(path)).split(/\r\n?|\n/).map((line) => line.trim());
  return lines.flatMap((line, index): [string, string][] => {
    if (line === '' || line.startsWith('#')) return [];
    const [, name, text = ''] = /^(?:export\s+)?(\w+)\s*=(.*)$/.exec(line) ?? [];
    const value = unquoted(text);
    if (name !== undefined && value !== undefined) return [[name, value]];
    throw new InputError({
      reason: 'InvalidParameter',
      file: nameOfFile(path),
      line: index + 1,
      cause: 'expected NAME=VALUE on one line, with any quotes around the whole value',
    });
  });
}

function unquoted(text: string): string | undefined {
  if (!/^\s*["']/.test(text)) return text.replace(/\s#.*/, '').trim();
  const [, double, single] = /^\s*(?:"([^"]*)"|'([^']*)')\s*(?:#.*)?$/.exec(text) ?? [];
  return double ?? single;
}

// The files of `-f`, read again as they are saved. Only those that have changed are parsed.
import { existsSync, statSync } from 'node:fs';
import { messageOf } from '@tessera/kube';
import { type KubeObject, describe } from '@tessera/objects';
import { filesOf } from '../../input/files';
import { type InputOptions, type Inputs, readInputs } from '../../input/inputs';
import { parametersOf } from '../../input/parameters';
import { type Problem, formatPosition, formatProblem, subjectOf } from '../../problem';

/** Looking works on every file system, and whichever way an editor saves. */
const POLL_MS = 150;
/** These are about all the files together, which one alone cannot tell. */
const OF_ALL_FILES = ['NoInput', 'UnknownParameter'];

interface Reading {
  stamp: string;
  inputs: Inputs;
}

const isError = ({ severity }: Problem): boolean => severity === 'error';
const sizeOf = ({ frontends, environments }: Inputs): number => frontends.length + environments.length;

export class LiveFiles {
  inputs = joined([]);
  #readings = new Map<string, Reading>();
  #parameters = { stamp: 'unread', param: [] as string[] };
  #trouble: string | undefined;
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(
    readonly options: InputOptions,
    private readonly changed: () => void,
  ) {}

  /** Rejects if a path is not there. What is wrong within a file is shown in the page, and can be mended. */
  async start(): Promise<void> {
    const missing = this.options.filename.find((path) => path !== '-' && !existsSync(path));
    if (missing !== undefined) throw new Error(`${missing}: no such file or folder`);
    await this.#read();
    this.#poll();
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  notes(): string[] {
    const [first, ...others] = this.inputs.problems.filter(isError);
    const more = others.length > 0 ? ` Problems lists ${others.length} more.` : '';
    const error =
      first &&
      `${formatProblem(first).replace(/(?<![.?])$/, '.')} Its last good version, if any, is shown.${more}`;
    return [this.#trouble, error].filter((note) => note !== undefined);
  }

  #poll(): void {
    if (this.#stopped) return;
    const settle = (trouble?: string): void => {
      if (trouble !== this.#trouble) this.changed();
      this.#trouble = trouble;
      this.#poll();
    };
    this.#timer = setTimeout(() => {
      this.#read().then(
        () => settle(),
        (error: unknown) => settle(`The files cannot be read again: ${messageOf(error)}`),
      );
    }, POLL_MS);
  }

  async #read(): Promise<void> {
    const { filename, recursive = false, paramFile, namespace } = this.options;
    const parametersStamp = paramFile === undefined ? '' : stampOf(paramFile);
    if (parametersStamp !== this.#parameters.stamp) {
      const param = [...(await parametersOf(this.options))].map((pair) => pair.join('='));
      this.#parameters = { stamp: parametersStamp, param };
    }

    const readings = new Map<string, Reading>();
    let anyNew = false;
    for (const file of new Set(filename.flatMap((path) => filesOf(path, recursive)))) {
      const stamp = `${parametersStamp} ${stampOf(file)}`;
      let reading = this.#readings.get(file);
      if (reading?.stamp !== stamp) {
        const inputs = await readInputs(
          { filename: [file], param: this.#parameters.param, namespace },
          { locatesMuch: true },
        );
        const problems = inputs.problems.filter(({ reason }) => !OF_ALL_FILES.includes(reason));
        // A half-typed file should not make its app vanish from the page.
        const last = reading?.inputs ?? inputs;
        const hasLost = problems.some(isError) && existsSync(file) && sizeOf(inputs) < sizeOf(last);
        reading = { stamp, inputs: { ...(hasLost ? last : inputs), problems } };
        anyNew = true;
      }
      readings.set(file, reading);
    }
    if (!anyNew && readings.size === this.#readings.size) return;
    this.#readings = readings;
    this.inputs = joined([...readings.values()].map(({ inputs }) => inputs));
    this.changed();
  }
}

/** Constant for a pipe, which can be read only once. */
function stampOf(path: string): string {
  const stats = path === '-' ? undefined : statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
}

/** As if they had been read together: of two objects with one name, the later counts. */
function joined(parts: Inputs[]): Inputs {
  const homes = new Map<string, Inputs>();
  const problems = parts.flatMap((part) => part.problems);
  const all = <T extends KubeObject>(of: (part: Inputs) => T[]): T[] => {
    const objects = new Map<string, T>();
    for (const part of parts) {
      for (const value of of(part)) {
        const [id, object] = [describe(value), subjectOf(value)];
        const earlier = homes.get(id)?.locate({ object });
        if (earlier) {
          const cause = `takes the place of the one at ${formatPosition(earlier)}`;
          const fix = 'Remove or rename one.';
          problems.push(part.locate({ severity: 'warning', reason: 'DuplicateObject', object, cause, fix }));
        }
        homes.set(id, part);
        objects.set(id, value);
      }
    }
    return [...objects.values()];
  };
  return {
    frontends: all((part) => part.frontends),
    environments: all((part) => part.environments),
    secrets: parts.flatMap((part) => part.secrets),
    namespaces: parts.flatMap((part) => part.namespaces),
    invalid: parts.flatMap((part) => part.invalid),
    problems,
    locate(problem) {
      const { object } = problem;
      return (
        (object && homes.get(describe({ kind: object.kind, metadata: object }))?.locate(problem)) ?? problem
      );
    },
  };
}

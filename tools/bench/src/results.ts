import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, totalmem } from 'node:os';
import { dirname } from 'node:path';
import { messageOf } from '@tessera/kube';
import { z } from 'zod';
import type { Figures, RunOptions, Scenario } from './scenario';
import { median } from './statistics';

const figuresSchema = z.record(z.string(), z.number());
const resultSchema = z.object({
  date: z.string(),
  machine: z.string(),
  scale: z.number(),
  /** Over the minute before the first run. */
  loadAverageBefore: z.number(),
  median: figuresSchema,
  runs: z.array(figuresSchema),
});
const resultsSchema = z.record(z.string(), resultSchema);

export type Result = z.infer<typeof resultSchema>;
/** By scenario. */
export type Results = z.infer<typeof resultsSchema>;

const rounded = (value: number): number => Number(value.toPrecision(5));

function mapFigures(figures: Figures, value: (name: string, figure: number) => number): Figures {
  return Object.fromEntries(Object.entries(figures).map(([name, figure]) => [name, value(name, figure)]));
}

/** `save` gets the result so far after each run. */
export async function measure(
  scenario: Scenario,
  count: number,
  options: RunOptions,
  save?: (result: Result) => void,
): Promise<Result> {
  const loadAverageBefore = rounded(loadavg()[0] ?? 0);
  const runs: Figures[] = [];
  while (runs.length < count) {
    const progress = (step: string): void =>
      options.progress(`${scenario.name}, run ${runs.length + 1} of ${count}: ${step}`);
    progress('starting');
    runs.push(mapFigures(await scenario.run({ ...options, progress }), (_name, figure) => rounded(figure)));
    save?.(resultOf(runs, options, loadAverageBefore));
  }
  return resultOf(runs, options, loadAverageBefore);
}

function resultOf(runs: Figures[], options: RunOptions, loadAverageBefore: number): Result {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return {
    date: new Date().toISOString().slice(0, 10),
    machine: `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, ${memory}, Node ${process.version}`,
    scale: options.scale,
    loadAverageBefore,
    median: mapFigures(runs[0] ?? {}, (name) => rounded(median(runs.map((run) => run[name] ?? NaN)))),
    runs,
  };
}

export function readResults(file: string): Results {
  try {
    return existsSync(file) ? resultsSchema.parse(JSON.parse(readFileSync(file, 'utf8'))) : {};
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Error(`${file} does not hold results of this benchmark: ${cause}`, { cause: error });
  }
}

/** Keeps the other scenarios' results that the file has. */
export function saveResult(file: string, scenario: string, result: Result): void {
  const results = { ...readResults(file), [scenario]: result };
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify(results, null, 2)}\n`);
}

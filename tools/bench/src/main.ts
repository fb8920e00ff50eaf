import { resolve } from 'node:path';
import { messageOf } from '@tessera/kube';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { publish, reportOf } from './report';
import { type Results, measure, readResults, saveResult } from './results';
import { SCENARIOS } from './scenarios';
import { Testbed } from './testbed';

function runCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number, at least 1.');
  return Number(text);
}

function factor(text: string): number {
  if (!(Number(text) > 0 && Number(text) <= 10))
    throw new InvalidArgumentError('It must be above 0, and at most 10.');
  return Number(text);
}

const names = SCENARIOS.map(({ name }) => name);
const command = new Command('npm run bench --')
  .description("Measures Tessera on fresh local clusters, beside the API server's floor. It needs Linux.")
  .addArgument(new Argument('[scenario...]', 'all of them, if none is named').choices(names))
  .option('--runs <count>', "runs of each scenario, in place of the scenario's own number", runCount)
  .option('--scale <factor>', 'multiplies every count and duration: 0.1 for a quick look', factor, 1)
  .option(
    '--out <file>',
    "JSON with every run's figures; other scenarios' results in it stay",
    '.tessera/bench.json',
  )
  .option('--profile <folder>', 'where the controllers leave CPU profiles')
  .option('--publish', 'measure nothing, and write the results in --out to docs/performance.*')
  .addHelpText(
    'after',
    `\nScenarios:\n${SCENARIOS.map(({ name, summary, runs }) => `  ${name.padEnd(15)}${summary} (runs: ${runs})`).join('\n')}`,
  )
  .parse();
const flags = command.opts<{ runs?: number; scale: number; out: string; profile?: string; publish?: true }>();

function progress(step: string): void {
  console.error(`${`${Math.round(performance.now() / 1000)} s`.padStart(7)}  ${step}`);
}

async function run(): Promise<void> {
  // Read first, so that a wrong file is refused before anything is measured.
  const earlier = readResults(flags.out);
  if (flags.publish) {
    if (Object.keys(earlier).length === 0) throw new Error(`${flags.out} holds no results to publish`);
    return publish(earlier);
  }
  if (process.platform !== 'linux')
    throw new Error('CPU time and memory are read from /proc, which needs Linux');

  const options = { scale: flags.scale, profileDir: flags.profile && resolve(flags.profile), progress };
  const results: Results = {};
  const failed: string[] = [];
  for (const scenario of SCENARIOS) {
    const { name } = scenario;
    if (command.args.length > 0 && !command.args.includes(name)) continue;
    await measure(scenario, flags.runs ?? scenario.runs, options, (result) =>
      saveResult(flags.out, name, (results[name] = result)),
    ).catch((error: unknown) => {
      if (leaving) throw error;
      failed.push(name);
      progress(`${name} has failed: ${messageOf(error)}`);
    });
  }
  console.log(`\n${reportOf(results, earlier)}\n\nEvery run's figures are in ${flags.out}.`);
  if (failed.length > 0) throw new Error(`not finished: ${failed.join(', ')}`);
}

let leaving = false;
async function leave(failure: string): Promise<void> {
  if (leaving) return;
  leaving = true;
  console.error(`bench: ${failure}`);
  await Testbed.stopAll();
  process.exit(1);
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void leave('interrupted'));
await run().catch((error: unknown) => leave(messageOf(error)));

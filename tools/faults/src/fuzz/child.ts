// Fuzzes one parser in a process of its own, where memory can be capped and a hang ended. Usage: child TARGET RUNS
import fc from 'fast-check';
import { Random } from '../random';
import { TARGETS } from './targets';
import { type Pumped, eachPumped, textOf, texts } from './texts';

/** Of CPU time, so that a busy machine does not fail an input. */
const MAX_MS_PER_INPUT = 3000;

const [name = '', runs] = process.argv.slice(2);
const target = TARGETS[name];
if (!target) throw new Error(`choose from: ${Object.keys(TARGETS).join(', ')}`);

const { pieces, length, formed, other = fc.constant('') } = target;
const inputs = fc.oneof(texts(pieces, length), formed ?? texts(pieces, length));
let accepted = 0;
const property = fc.asyncProperty(inputs, other, async (input, second) => {
  const before = process.cpuUsage();
  if (await target.feed(textOf(input), second)) accepted++;
  const ms = process.cpuUsage(before).user / 1000;
  if (ms > MAX_MS_PER_INPUT) throw new Error(`one input took ${Math.round(ms)} ms`);
});
const seed = Math.floor(new Random(name).fraction() * 2 ** 31);
const [second = ''] = fc.sample(other, { seed, numRuns: 1 });
const examples = eachPumped(pieces, length)
  .slice(0, Number(runs) / 100)
  .map((input): [Pumped, string] => [input, second]);
await fc.assert(property, { seed, examples, numRuns: Number(runs), endOnFailure: true });
console.log(accepted);

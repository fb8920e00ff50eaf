import { count, printable, warn } from '../output';
import { type Problem, formatProblem } from '../problem';
import { type InputOptions, type Inputs, readInputs } from './inputs';

/** For the commands that cannot go on after an error: throws the first, and prints the warnings that `shows` picks. */
export async function readValidInputs(
  options: InputOptions,
  shows: (warning: Problem) => boolean = () => true,
): Promise<Inputs> {
  const inputs = await readInputs(options);
  const [first, ...others] = inputs.problems.filter(({ severity }) => severity === 'error');
  if (first) {
    const more = others.length > 0 ? ` (\`lint\` lists ${count(others.length, 'more error')})` : '';
    throw new Error(printable(formatProblem(first)) + more);
  }
  for (const problem of inputs.problems.filter(shows)) warn(formatProblem(problem));
  return inputs;
}

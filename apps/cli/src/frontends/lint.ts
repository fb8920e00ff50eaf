import { type Frontend, FrontendEnvironments, Frontends } from '@tessera/frontend-api';
import { isRecord, keyOf } from '@tessera/objects';
import { type InputOptions, type Inputs, readInputs } from '../input/inputs';
import { count, printData, printLines, tellPerson } from '../output';
import { planWorld } from '../preview/plan';
import { emptyWorld } from '../preview/render';
import { type Problem, problemData, problemLine } from '../problem';
import { annotation } from '../reports/annotation';
import { sarifLog } from '../reports/sarif';

export interface LintFlags extends InputOptions {
  output: 'text' | 'json' | 'github' | 'sarif';
  strict?: boolean;
  pedantic?: boolean;
}

export async function lint(flags: LintFlags): Promise<void> {
  const inputs = await readInputs(flags, { locatesMuch: true });
  const problems = problemsOf(inputs);
  const countOf = (level: Problem['severity']): number =>
    problems.filter(({ severity }) => severity === level).length;
  const [errors, warnings, hints] = [countOf('error'), countOf('warning'), countOf('hint')];
  if (errors > 0 || (flags.strict && warnings > 0) || (flags.pedantic && problems.length > 0))
    process.exitCode = 1;

  if (flags.output === 'sarif') return printData(sarifLog(problems), 'json');
  if (flags.output === 'json')
    return printData({ errors, warnings, hints, problems: problems.map(problemData) }, 'json');
  printLines(problems.map(flags.output === 'github' ? annotation : problemLine));
  const totals = [
    count(errors, 'error'),
    count(warnings, 'warning'),
    ...(hints > 0 ? [count(hints, 'hint')] : []),
  ];
  tellPerson(`${count(inputs.frontends.length, 'Frontend')}: ${totals.join(', ')}`);
}

export function problemsOf(inputs: Inputs): Problem[] {
  const planned = planWorld(emptyWorld(inputs))
    .problems.filter((problem) => !followsFromInvalid(problem, inputs))
    .map((problem) => inputs.locate(problem.reason === 'EnvironmentNotFound' ? unchecked(problem) : problem));
  return [...inputs.problems, ...planned].sort(
    (a, b) => (a.file ?? '').localeCompare(b.file ?? '', 'en') || (a.line ?? 0) - (b.line ?? 0),
  );
}

/** An app's own repository rarely holds the environment. */
function unchecked(problem: Problem): Problem {
  const cause = problem.cause.replace('does not exist', 'is not among the inputs');
  return { ...problem, severity: 'warning', cause: `${cause}, so only the schema was checked` };
}

/** An object with errors is left out of the plan, which is not the fault of those who name it. */
function followsFromInvalid(
  { reason, object, field = [] }: Problem,
  { invalid, frontends }: Inputs,
): boolean {
  if (invalid.length === 0 || !object) return false;
  const isInvalid = (kind: string, name: unknown): boolean =>
    invalid.some((one) => one.kind === kind && one.name === name);
  const frontend = frontends.find(({ metadata }) => keyOf(metadata) === keyOf(object));
  if (reason === 'EnvironmentNotFound') return isInvalid(FrontendEnvironments.kind, frontend?.spec?.envName);
  return reason === 'ReferenceDropped' && isInvalid(Frontends.kind, referredTo(frontend, field));
}

function referredTo(frontend: Frontend | undefined, field: readonly PropertyKey[]): unknown {
  let node: unknown = frontend;
  for (const key of field) {
    if (key === 'segmentRef') break;
    node = (node as Record<PropertyKey, unknown> | undefined)?.[key];
  }
  return isRecord(node) && isRecord(node.segmentRef) ? node.segmentRef.frontendName : undefined;
}

import type { Unstructured } from '@tessera/objects';
import { type Reader, identityOf } from './cluster/access';
import { DryRuns } from './compare/dry-runs';
import type { Context, EvaluationInput, PolicyInput } from './context';
import { withinDiffBudget } from './diff/record';
import { Repairs } from './enforce/repairs';
import { Halt, type Outcome } from './outcome';
import { enforces, prunes } from './api/policy';
import { findCreated } from './prune/orphans';
import { Secrets, maskSecrets } from './render/secrets';
import type { ObjectTemplate, RelatedObject } from './api/schema';
import type { Disclose } from './status/custom-message';
import { summarize } from './status/message';
import { byIdentity, relatedObjectsOf } from './status/related';
import { expand } from './targets/expand';
import { handleTarget } from './targets/handle';
import { type TargetResult, entryFor } from './targets/result';
import { type Templates, templatesOf } from './targets/templates';

/** One template's condition. `first` is what was found before anything was done about it. */
interface Conditions {
  first?: Outcome;
  last: Outcome;
}

export interface Evaluation {
  /** One for each template, or a single one for the whole policy. */
  conditions: Conditions[];
  policyWide: boolean;
  relatedObjects: RelatedObject[];
  /** The outcomes that were failures. */
  failures: Outcome[];
  failed: boolean;
  /** Evaluate again after a while, whatever the interval. */
  retry: boolean;
  disclose: Disclose;
  /** Set if updates put everything right that was written: what an evaluation of those `objects` would find. */
  settled?: Pick<Evaluation, 'conditions' | 'relatedObjects'> & { objects: Unstructured[] };
}

interface TemplateResult extends Conditions {
  outcomes: Outcome[];
  related: RelatedObject[];
  /** Rendering read a Secret or decrypted a value. */
  sensitive?: boolean;
  retry?: boolean;
  targets?: TargetResult[];
}

function only(outcome: Outcome, related: RelatedObject[] = []): TemplateResult {
  return { last: outcome, outcomes: [outcome], related };
}

function summary(results: TargetResult[], at: 0 | -1): Outcome {
  const mentions = results.flatMap(({ target: { namespace }, names, outcomes }) => {
    const outcome = outcomes.at(at);
    return outcome ? { namespace, names, outcome } : [];
  });
  return summarize(results[0]?.target.kind.plural ?? '', mentions);
}

async function evaluateTemplate(
  context: Context,
  templates: Templates,
  template: ObjectTemplate,
  index: number,
): Promise<TemplateResult> {
  const expansion = await expand(templates, template, index);
  if ('outcome' in expansion) {
    const { outcome, seen } = expansion;
    const related = seen && [entryFor(seen, outcome, { tracking: 'Observed' })];
    return { ...only(outcome, related), sensitive: seen?.sensitive };
  }
  const results: TargetResult[] = [];
  for (const target of expansion.targets) results.push(await handleTarget(context, target));
  return resultOfAll(results);
}

function resultOfAll(results: TargetResult[]): TemplateResult {
  const twoSteps = results.filter(({ outcomes }) => outcomes.length > 1);
  return {
    targets: results,
    first: twoSteps.length > 0 ? summary(twoSteps, 0) : undefined,
    last: summary(results, -1),
    outcomes: results.flatMap(({ outcomes }) => outcomes),
    related: results.flatMap(({ related }) => related),
    sensitive: results.some(({ target }) => target.sensitive),
    retry: results.some(({ retry }) => retry),
  };
}

function afterRepairs(template: TemplateResult): TemplateResult {
  return template.targets
    ? resultOfAll(template.targets.map((one) => one.repaired?.result ?? one))
    : template;
}

function disclosure(results: TemplateResult[], secrets: Secrets): Disclose {
  const entriesOf = (some: TemplateResult[]) => byIdentity(some.flatMap(({ related }) => related));
  const [evaluated, masked] = [entriesOf(results), entriesOf(results.filter(({ sensitive }) => sensitive))];
  return (live) => {
    // Of an object that was not reached, nobody knows which secret values went into it.
    if (!evaluated.has(identityOf(live))) return undefined;
    return masked.has(identityOf(live)) ? secrets.maskWithin(maskSecrets(live)) : live;
  };
}

/**
 * A policy that has no record of its objects, as after a reinstall, finds those that it created by their label. So does
 * one whose status has skipped a generation, which may have been enforced up to a crash.
 */
async function recordOf(
  { policy }: PolicyInput,
  direct: Reader,
  templates: ObjectTemplate[],
): Promise<RelatedObject[]> {
  const { relatedObjects = [], lastEvaluatedGeneration, evaluationFailed } = policy.status ?? {};
  const isLost = relatedObjects.length === 0 && (lastEvaluatedGeneration === undefined || evaluationFailed);
  const hasSkipped = (policy.metadata.generation ?? 0) > (lastEvaluatedGeneration ?? 0) + 1;
  if (!(isLost || hasSkipped) || !prunes(policy)) return relatedObjects;
  // A kind that cannot be searched must not stop the other templates. At worst, an orphan is left in place.
  const { entries, recent } = await findCreated(policy, direct, templates);
  if (isLost) return entries;
  const recorded = byIdentity(relatedObjects);
  return [...relatedObjects, ...recent.filter(({ object }) => !recorded.has(identityOf(object)))];
}

/** Checks every template in order, and enforces it if both the policy and the caller allow that. */
export async function evaluate(input: EvaluationInput): Promise<Evaluation> {
  const { policy, cluster, dryRuns = new DryRuns() } = input;
  const secrets = new Secrets();
  const repairs = new Repairs(input);
  const watched = { ...input, cluster: repairs.cluster };
  let previous = byIdentity(policy.status?.relatedObjects);
  const results: TemplateResult[] = [];
  let wholePolicy: Outcome | undefined;
  try {
    const templates = await templatesOf(watched, secrets);
    previous = byIdentity(await recordOf(input, cluster.direct, templates.templates));
    const enforcement = enforces(policy) ? input.enforcement : undefined;
    const context = { ...watched, enforcement, dryRuns, secrets, previous };
    dryRuns.begin(previous.values());
    enforcement?.contests.begin(input.now.getTime());
    for (const [index, template] of templates.templates.entries()) {
      results.push(await evaluateTemplate(context, templates, template, index));
    }
    const message = `${policy.metadata.name} contains no object templates to check, and thus has no violations`;
    if (results.length === 0) wholePolicy = { reason: 'No object templates', compliant: true, message };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    wholePolicy = error.outcome;
  }
  if (wholePolicy) results.push(only(wholePolicy));

  const failures = results.flatMap(({ outcomes }) => outcomes.filter(({ failure }) => failure));
  const failed = failures.length > 0;
  input.draws?.sweep(failed);
  const findings = (all: TemplateResult[]) => {
    const found = all.flatMap((result) => result.related);
    const related = relatedObjectsOf(policy, previous, found, failed);
    return {
      conditions: all.map(({ first, last }) => ({ first, last })),
      relatedObjects: input.settings.fullDiffs ? related : withinDiffBudget(related),
    };
  };
  const objects = failed ? undefined : repairs.confirmed(results.flatMap(({ targets = [] }) => targets));
  return {
    ...findings(results),
    settled: objects && { ...findings(results.map(afterRepairs)), objects },
    policyWide: wholePolicy !== undefined,
    failures,
    failed,
    disclose: disclosure(results, secrets),
    retry: failures.some(({ failure }) => failure?.retry) || results.some(({ retry }) => retry),
  };
}

import type { Unstructured } from '@tessera/objects';
import { intervalOf } from '../api/policy';
import type { Policy } from '../api/schema';
import type { Cluster } from '../cluster/access';
import type { EvaluationInput } from '../context';
import { hasHubTemplates } from '../hub/resolved';
import { DELETED } from '../outcome';
import { showsObjects } from '../status/custom-message';
import type { TargetResult } from '../targets/result';

/** Under an interval, the report of a write stands until the next evaluation. The hub and messages read elsewhere. */
function maySettle(policy: Policy): boolean {
  return (
    intervalOf(policy, 'Compliant') === 'watch' &&
    intervalOf(policy, 'NonCompliant') === 'watch' &&
    !Object.values(policy.spec?.customMessage ?? {}).some(showsObjects) &&
    !hasHubTemplates(policy)
  );
}

/** Decides whether one evaluation's updates leave nothing for another evaluation to find. */
export class Repairs {
  /** The evaluation must read through this. */
  readonly cluster: Cluster;
  readonly #policy: Policy;
  /** By UID. What a second template or a lookup made of an object is outdated once that is updated. */
  readonly #reads = new Map<string | undefined, number>();

  constructor({ policy, cluster }: EvaluationInput) {
    this.#policy = policy;
    this.cluster = {
      ...cluster,
      get: async (kind, name) => {
        const live = await cluster.get(kind, name);
        if (live) this.#reads.set(live.metadata.uid, (this.#reads.get(live.metadata.uid) ?? 0) + 1);
        return live;
      },
    };
  }

  /** The updated objects. Undefined if there are none, or if any write needs another evaluation. */
  confirmed(results: TargetResult[]): Unstructured[] | undefined {
    const objects = results.flatMap(({ repaired }) => repaired?.object ?? []);
    const isOpen = ({ repaired, outcomes, retry }: TargetResult) =>
      retry ||
      (repaired
        ? this.#reads.get(repaired.object.metadata.uid) !== 1
        : outcomes.length > 1 || outcomes.includes(DELETED));
    return objects.length > 0 && !results.some(isOpen) && maySettle(this.#policy) ? objects : undefined;
  }
}

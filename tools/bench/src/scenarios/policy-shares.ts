import { inParallel, range } from '../load';
import { POLICY, QUIET_MS, createPolicies } from '../policies';
import { type Scenario, scaled } from '../scenario';
import { compareShares } from '../shares';
import { settings } from '../tenancy';
import { Testbed } from '../testbed';

export const policyShares: Scenario = {
  name: 'policy-shares',
  summary: '3,000 policies under 1 and 4 replicas',
  runs: 1,
  run: (options) =>
    Testbed.use(options, POLICY, async (bed) => {
      const policies = scaled(options, 3000, 10);
      const enforced = range(scaled(options, 300)).map((index) => `rule-${2 * index + 1}`);
      const usage = await compareShares(bed, ['policy'], {
        populate: async () => {
          await createPolicies(bed, policies);
          await bed.settle(QUIET_MS);
        },
        work: async () => {
          await inParallel(enforced, (name) => bed.user.apply(settings(name, 'lax')));
          await bed.settle(QUIET_MS);
        },
      });
      return { policies, drifts: enforced.length, ...usage };
    }),
};

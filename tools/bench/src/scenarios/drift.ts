import { setTimeout as sleep } from 'node:timers/promises';
import { POLICY, QUIET_MS, createPolicies } from '../policies';
import { type Figures, type Scenario, scaled, under } from '../scenario';
import { settings } from '../tenancy';
import { Testbed } from '../testbed';
import { peakMB } from '../usage';

async function measureDrift(bed: Testbed, name: string): Promise<Figures> {
  const { admin, audit } = bed.cluster;
  const evaluations = (): Promise<number> =>
    bed.cluster.controller('policy').metric('config_policy_evaluation_total');
  const since = await bed.settle(QUIET_MS);
  const before = await evaluations();
  await admin.apply(settings(name, 'lax'));
  await bed.settle(QUIET_MS);
  const requests = audit.requests({ since });
  const own = requests.filter((request) => request.resource === 'events' || request.name === name);
  return {
    evaluations: (await evaluations()) - before,
    ownRequests: own.length,
    otherRequests: requests.length - own.length,
  };
}

export const drift: Scenario = {
  name: 'drift',
  summary: 'one object drifts among 1,000 policies: under one that informs, then under one that enforces',
  runs: 3,
  run: (options) =>
    Testbed.use(options, { ...POLICY, controllers: ['policy'] }, async (bed) => {
      const count = scaled(options, 1000, 2);
      await createPolicies(bed, count);
      const resting = await bed.settle(QUIET_MS);
      await sleep(scaled(options, 15_000));
      return {
        policies: count,
        requestsAtRest: bed.count(resting).requests,
        ...under('inform', await measureDrift(bed, 'rule-0')),
        ...under('enforce', await measureDrift(bed, 'rule-1')),
        ...bed.each('peakMB', peakMB),
      };
    }),
};

import { setTimeout as sleep } from 'node:timers/promises';
import { ConfigurationPolicies } from '@tessera/policy-plan';
import { inParallel, range } from '../load';
import { type Figures, type Scenario, scaled, under } from '../scenario';
import { policy, settings } from '../tenancy';
import { Testbed, seen } from '../testbed';
import { peakMB } from '../usage';

const BACKOFF_SECONDS = 1;
/** Long enough for an evaluation that the backoff has put off. */
const QUIET_MS = (BACKOFF_SECONDS + 1) * 1000;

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
  run: (options) => {
    const args = { policy: [`--evaluation-backoff=${BACKOFF_SECONDS}`] };
    return Testbed.use(options, { controllers: ['policy'], nats: true, args }, async (bed) => {
      const { admin } = bed.cluster;
      const count = scaled(options, 1000, 2);
      options.progress(`${count} policies`);
      await inParallel(range(count), async (index) => {
        await admin.apply(settings(`rule-${index}`));
        await admin.apply(policy(`rule-${index}`, index % 2 === 0 ? 'inform' : 'enforce'));
      });
      const policies = await bed.watch({ kind: ConfigurationPolicies });
      await seen(policies, 'every policy to be Compliant', () =>
        policies.list().every(({ status }) => status?.compliant === 'Compliant'),
      );
      const resting = await bed.settle(QUIET_MS);
      await sleep(scaled(options, 15_000));
      return {
        policies: count,
        requestsAtRest: bed.count(resting).requests,
        ...under('inform', await measureDrift(bed, 'rule-0')),
        ...under('enforce', await measureDrift(bed, 'rule-1')),
        ...bed.each('peakMB', peakMB),
      };
    });
  },
};

// The policy controller among many policies.
import { ConfigurationPolicies } from '@tessera/policy-plan';
import type { ClusterOptions } from '@tessera/testing';
import { inParallel, range } from './load';
import { policy, settings } from './tenancy';
import { type Testbed, seen } from './testbed';

const BACKOFF_SECONDS = 1;
/** Long enough for an evaluation that the backoff has put off. */
export const QUIET_MS = (BACKOFF_SECONDS + 1) * 1000;

export const POLICY = {
  nats: true,
  args: { policy: [`--evaluation-backoff=${BACKOFF_SECONDS}`] },
} satisfies ClusterOptions;

/** `rule-0` and on, each with its ConfigMap. The even ones inform, and the odd ones enforce. */
export async function createPolicies(bed: Testbed, count: number): Promise<void> {
  const { admin } = bed.cluster;
  bed.options.progress(`${count} policies`);
  await inParallel(range(count), async (index) => {
    await admin.apply(settings(`rule-${index}`));
    await admin.apply(policy(`rule-${index}`, index % 2 === 0 ? 'inform' : 'enforce'));
  });
  const policies = await bed.watch({ kind: ConfigurationPolicies });
  await seen(policies, 'every policy to be Compliant', () =>
    policies.list().every(({ status }) => status?.compliant === 'Compliant'),
  );
  policies.stop();
}

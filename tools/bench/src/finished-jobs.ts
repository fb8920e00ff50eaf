import { hasCode, messageOf } from '@tessera/kube';
import { Jobs, type ObjectName, keyOf, timestamp, typeOf } from '@tessera/objects';
import { until } from '@tessera/testing';
import type { Testbed } from './testbed';

async function finish({ cluster }: Testbed, metadata: ObjectName): Promise<true> {
  const now = timestamp(new Date());
  const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' }));
  const status = { conditions, startTime: now, completionTime: now };
  await cluster.admin
    .merge({ ...typeOf(Jobs), metadata }, { status }, { subresource: 'status' })
    .catch((error: unknown) => {
      if (!hasCode(error, 404)) throw error;
    });
  return true;
}

/** Stands in for Kubernetes' Job controller: each new Job completes at once, by one write and with no pod. */
export async function finishJobs(bed: Testbed): Promise<void> {
  const jobs = await bed.watch({ kind: Jobs, metadataOnly: true });
  jobs.onChange((before, after) => {
    if (before || !after) return;
    until(`Job ${keyOf(after.metadata)} is finished`, () => finish(bed, after.metadata)).catch(
      (error: unknown) => bed.options.progress(messageOf(error)),
    );
  });
}

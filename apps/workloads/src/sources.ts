// What workloads keeps in memory, beside its planners' inputs.
import {
  type Frontend,
  Frontends,
  type TrimmedFrontend,
  frontendOperator,
  withoutContributions,
} from '@tessera/frontend-api';
import { Secrets, Services, type Stored, metadataOf, trimmed } from '@tessera/objects';
import { managerOf } from '@tessera/runtime';
import { ofFrontends, ofProxies } from '@tessera/workloads-plan';

/** Its author's managedFields are as big and as deep as the spec. Only a takeover needs them. */
function withoutUnreadParts(frontend: Stored<Frontend>): Stored<TrimmedFrontend> {
  const { metadata } = frontend;
  const inherited = metadata.managedFields?.some(({ manager }) => manager === frontendOperator.manager);
  const managedFields = metadata.managedFields?.filter(
    ({ manager }) => inherited || manager === managerOf({ name: 'workloads' }),
  );
  return withoutContributions({ ...frontend, metadata: { ...metadata, managedFields } });
}

export const frontends = trimmed({ kind: Frontends }, withoutUnreadParts);
// The applied hash and managedFields show any drift.
export const services = metadataOf(ofFrontends(Services));
export const proxyServices = metadataOf(ofProxies(Services));
export const proxySecrets = metadataOf(ofProxies(Secrets));

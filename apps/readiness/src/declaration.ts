import { type FrontendEnvironment, FrontendEnvironments, environmentConditions } from '@tessera/frontend-api';
import type { Source } from '@tessera/kube';
import { ConfigMaps, EndpointSlices, Services } from '@tessera/objects';
import { declare } from '@tessera/runtime';

export const environments: Source<FrontendEnvironment> = { kind: FrontendEnvironments };

export const declaration = declare({
  name: 'wellknown',
  for: environments,
  // Anybody's status write would otherwise start a round.
  changed: (before, after) => before.metadata.generation !== after.metadata.generation,
  conditions: environmentConditions.readiness,
  follows: [Services, EndpointSlices, ConfigMaps],
});

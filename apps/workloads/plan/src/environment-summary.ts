import { type Failure, type FrontendEnvironment, callsForProxy, proxyName } from '@tessera/frontend-api';
import { type Deployment, type Finding, keyOf } from '@tessera/objects';
import { skippedHeaders } from './headers';
import { describeRollout, isAvailable } from './rollout';

/** `ReverseProxyReady`, while a proxy is called for. `deployment` is the proxy's, as stored after the plan. */
export function proxyFinding(
  environment: FrontendEnvironment,
  deployment: Deployment | undefined,
  failures: Failure[],
): Finding | undefined {
  if (failures[0]) {
    const message = failures.map((failure) => failure.message).join('; ');
    return { status: 'False', reason: failures[0].reason, message, warn: true };
  }
  if (!callsForProxy(environment)) return undefined;
  if (deployment && isAvailable(deployment)) return { status: 'True', reason: 'Available' };
  const message = deployment
    ? describeRollout(deployment)
    : `waiting for Deployment ${keyOf(proxyName(environment))}`;
  return { status: 'False', reason: 'RollingOut', message };
}

/** `HTTPHeadersAccepted`, while a header is left out. Storing it is what makes the warning come only once. */
export function headersFinding({ spec }: FrontendEnvironment): Finding | undefined {
  const skipped = skippedHeaders(spec?.httpHeaders ?? {});
  if (skipped.length === 0) return undefined;
  return { status: 'False', reason: 'HeaderSkipped', message: `not sent: ${skipped.join('; ')}`, warn: true };
}

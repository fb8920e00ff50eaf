import type { V1Container, V1PodSpec } from '@kubernetes/client-node';
import type { FrontendEnvironment } from './environment';

/** Text for a container's `command` or `env` that Kubernetes will not search for `$(VARIABLE)`. */
export function literal(text: string): string {
  return text.replaceAll('$', () => '$$');
}

function restricted(container: V1Container): V1Container {
  return {
    ...container,
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  };
}

/** The pod as the environment's `podSecurity` wants it. No user id is set: OpenShift assigns its own. */
export function withPodSecurity(pod: V1PodSpec, environment: FrontendEnvironment): V1PodSpec {
  if (environment.spec?.podSecurity !== 'restricted') return pod;
  return {
    ...pod,
    securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
    ...(pod.initContainers && { initContainers: pod.initContainers.map(restricted) }),
    containers: pod.containers.map(restricted),
  };
}

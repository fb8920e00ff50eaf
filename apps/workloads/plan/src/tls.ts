// With `ssl`, OpenShift issues a certificate for each Service into a Secret, which the pods mount.
import type { V1Volume, V1VolumeMount } from '@kubernetes/client-node';
import type { FrontendEnvironment } from '@tessera/frontend-api';
import type { Labels } from '@tessera/objects';

export const certMount: V1VolumeMount = { name: 'certs', mountPath: '/opt/certs' };
export const certFile = `${certMount.mountPath}/tls.crt`;
export const keyFile = `${certMount.mountPath}/tls.key`;

const secretOf = (service: string): string => `${service}-cert`;

export function certVolume(service: string): V1Volume {
  return { name: certMount.name, secret: { secretName: secretOf(service) } };
}

export function certRequest(service: string): Labels {
  return { 'service.beta.openshift.io/serving-cert-secret-name': secretOf(service) };
}

export function probeScheme({ spec }: FrontendEnvironment): string {
  return spec?.ssl ? 'HTTPS' : 'HTTP';
}

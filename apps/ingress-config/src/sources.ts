// What ingress-config keeps in memory, beside its planners' inputs. Of its own objects it needs only the metadata:
// the applied hash and managedFields show any drift.
import { anyProxyLabels } from '@tessera/frontend-api';
import { ingresses } from '@tessera/ingress-config-plan';
import type { Source } from '@tessera/kube';
import { type KubeObject, Services, type WithoutMetadata, metadataOf, trimmed } from '@tessera/objects';

type Identity = WithoutMetadata<KubeObject, 'annotations' | 'labels' | 'managedFields' | 'ownerReferences'>;

/** Every replica has all Services of the cluster, and asks only whether one exists. */
export const services = trimmed<KubeObject, Identity>(
  metadataOf({ kind: Services }),
  ({ apiVersion, kind, metadata: { namespace, name, uid, resourceVersion, creationTimestamp } }) => ({
    apiVersion,
    kind,
    metadata: { namespace, name, uid, resourceVersion, creationTimestamp },
  }),
);

export const proxyIngresses: Source = { ...ingresses, labels: { matchLabels: anyProxyLabels } };

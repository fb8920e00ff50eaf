// Which managedFields of Accurate, the controller that this one replaces, become ours. Left where they are, they
// would keep every key that it ever wrote alive.
import type { FieldSet, KubeObject, ManagedFieldsEntry } from '@tessera/objects';
import type { Config, KeyTest } from './config';
import { isHeritable } from './inheritance';
import { CREATED_BY_LABEL, PARENT_LABEL, copiedFrom, parentOf } from './markers';

export const ACCURATE_MANAGER = 'accurate-controller';
/** Accurate's early releases, and any other Go program that gives no name. */
const NAMELESS_MANAGER = 'Go-http-client';

type Claim = (entry: ManagedFieldsEntry) => FieldSet | undefined;

/** Once `manager` has applied to the object, a nameless writer can no longer be Accurate. */
function claimOn(
  object: KubeObject,
  manager: string,
  share: (nameless: FieldSet) => FieldSet | undefined,
): Claim {
  const isFirstApply = !object.metadata.managedFields?.some((entry) => entry.manager === manager);
  return ({ manager: writer, operation, subresource, fieldsV1 = {} }) => {
    if (subresource) return undefined;
    if (writer === ACCURATE_MANAGER) return fieldsV1;
    return isFirstApply && writer === NAMELESS_MANAGER && operation === 'Update'
      ? share(fieldsV1)
      : undefined;
  };
}

/** Nothing is claimed on an original. */
export function copyClaim(object: KubeObject, manager: string): Claim {
  return copiedFrom(object) ? claimOn(object, manager, (fields) => fields) : () => undefined;
}

export function namespaceClaim(config: Config, namespace: KubeObject, manager: string): Claim {
  const isChild = parentOf(namespace) !== undefined;
  const configured =
    (fromSource: KeyTest, fromSpec: KeyTest): KeyTest =>
    (key) =>
      isHeritable(key) && (fromSource(key) || (isChild && fromSpec(key)));
  const isOurLabel: KeyTest = (key) =>
    (isChild && (key === PARENT_LABEL || key === CREATED_BY_LABEL)) ||
    configured(config.labelKeys, config.subNamespaceLabelKeys)(key);
  const isOurAnnotation = configured(config.annotationKeys, config.subNamespaceAnnotationKeys);

  return claimOn(namespace, manager, ({ 'f:metadata': metadata = {} }) => {
    const part = (map: string, isOurs: KeyTest): [string, FieldSet][] => {
      const keys = Object.entries(metadata[map] ?? {}).filter(([key]) => key !== '.' && isOurs(key.slice(2)));
      return keys.length > 0 ? [[map, Object.fromEntries(keys)]] : [];
    };
    const parts = [...part('f:labels', isOurLabel), ...part('f:annotations', isOurAnnotation)];
    return parts.length > 0 ? { 'f:metadata': Object.fromEntries(parts) } : undefined;
  });
}

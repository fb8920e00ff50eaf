import {
  type Finding,
  type KubeObject,
  ageColumn,
  conditionsSchema,
  defineResource,
  int64Schema,
  isTerminating,
  stringMapSchema,
} from '@tessera/objects';
import { z } from 'zod';
import { type Marked, parentOf } from './markers';

const NAMESPACE_NAME = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;

const schema = z
  .object({
    spec: z
      .object({
        labels: stringMapSchema
          .optional()
          .describe("Labels for the namespace. Only keys in the controller's subNamespaceLabelKeys count."),
        annotations: stringMapSchema
          .optional()
          .describe(
            "Annotations for the namespace. Only keys in the controller's subNamespaceAnnotationKeys count.",
          ),
      })
      .optional()
      .describe('What the namespace gets beyond what it inherits.'),
    status: z
      .object({
        observedGeneration: int64Schema.optional().describe('The generation that was last acted on.'),
        conditions: conditionsSchema.optional(),
      })
      .optional()
      .describe('Has no conditions while all is well, and Stalled while the name is taken.'),
  })
  .meta({
    description: 'Asks for a namespace of the same name, as a child of the namespace that this object is in.',
    'x-kubernetes-validations': [
      {
        // Only new objects are checked: an older one with a bad name must still be able to lose its finalizer.
        rule: `oldSelf.hasValue() || self.metadata.name.matches('${NAMESPACE_NAME.source}')`,
        optionalOldSelf: true,
        message:
          'metadata.name must be a valid namespace name: at most 63 lower-case letters, digits and inner hyphens',
      },
    ],
  });

export type SubNamespace = KubeObject & z.input<typeof schema>;

export const SubNamespaces = defineResource({
  group: 'accurate.cybozu.com',
  version: 'v2',
  kind: 'SubNamespace',
  plural: 'subnamespaces',
  scope: 'Namespaced',
  columns: [
    { name: 'Stalled', type: 'string', jsonPath: '.status.conditions[?(@.type=="Stalled")].reason' },
    ageColumn,
  ],
  schema,
});

/** Whether the namespace of a SubNamespace's name is the one that it asks for. */
export function isOwnNamespace(subNamespace: Marked, namespace: Marked): boolean {
  return parentOf(namespace) === subNamespace.metadata.namespace;
}

/** The `Stalled` condition, if the namespace of that name is somebody else's. */
export function conflictOf(subNamespace: Marked, namespace: Marked): Finding | undefined {
  if (isOwnNamespace(subNamespace, namespace)) return undefined;
  const parent = parentOf(namespace);
  const whose = parent ? `is a child of ${parent}` : 'has no parent';
  const message = `namespace ${namespace.metadata.name} already exists and ${whose}`;
  return { status: 'True', reason: 'Conflict', message, warn: true };
}

/** Whether deleting the SubNamespace deletes this namespace. */
export function goesWith(subNamespace: Marked, namespace: KubeObject): boolean {
  return isOwnNamespace(subNamespace, namespace) && !isTerminating(namespace);
}

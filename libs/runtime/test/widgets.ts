// A small controller that stands on the runtime. Each Widget gets a ConfigMap with its `spec.data`.
import {
  ConfigMaps,
  conditionsSchema,
  defineResource,
  hasLabel,
  isFailed,
  stringMapSchema,
} from '@tessera/objects';
import { declare, defineApp, integerFlag, intentChanged } from '@tessera/runtime';
import { z } from 'zod';

export const Widgets = defineResource({
  group: 'example.test',
  version: 'v1',
  kind: 'Widget',
  plural: 'widgets',
  scope: 'Namespaced',
  schema: z.object({
    spec: z.object({
      data: stringMapSchema.optional(),
      from: z.string().optional(),
      crash: z.boolean().optional(),
      blink: z.boolean().optional(),
    }),
    status: z.object({ conditions: conditionsSchema.optional() }).optional(),
  }),
});

const widgets = { kind: Widgets };
const declaration = declare({
  name: 'widget',
  for: widgets,
  changed: intentChanged,
  conditions: ['Made'],
  finalizer: 'example.test/widget',
  outline: () => ({}),
  owns: [{ source: { kind: ConfigMaps, labels: hasLabel('widget') }, split: 'byLabel' }],
});

async function reconcile({ apiVersion, kind, metadata: { name, namespace, uid }, spec }, context) {
  if (spec.crash) throw new Error('this Widget cannot be planned');
  const copied =
    spec.from && (await context.follow({ kind: ConfigMaps, namespace })).get({ namespace, name: spec.from });
  const data = copied?.data ?? spec.data;
  const metadata = {
    name,
    namespace,
    labels: { widget: name },
    ownerReferences: [{ apiVersion, kind, name, uid }],
  };
  const steps = data
    ? [{ action: 'apply', kind: ConfigMaps, body: { apiVersion: 'v1', kind: 'ConfigMap', metadata, data } }]
    : [];
  const failure = (await context.applyPlan(steps)).find(isFailed);
  const Made = failure
    ? { status: 'False', reason: failure.reason, message: failure.message, warn: true }
    : { status: 'True', reason: 'Applied' };
  return { conditions: { Made } };
}

export const app = defineApp({
  name: 'widgets',
  summary: 'Keeps a ConfigMap for each Widget.',
  flags: { maxSize: integerFlag('unused', 3) },
  declarations: [declaration],
  predecessor: { manager: 'old-operator', lease: 'old-operator', namespace: 'default' },
  start(_flags, { cluster, gate }) {
    // A new Widget with `blink` pauses the controller for a moment, just as its key is queued.
    let pause;
    gate(() => pause);
    cluster.acquire(widgets).onChange((before, after) => {
      if (before || !after.spec.blink) return;
      pause = 'blinking';
      setImmediate(() => setImmediate(() => (pause = undefined)));
    });
    return [{ ...declaration, reconcile }];
  },
});

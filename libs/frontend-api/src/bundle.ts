import { type KubeObject, type Resource, defineResource } from '@tessera/objects';
import { z } from 'zod';
import { groupVersion, optionalList, optionalText, text, texts } from './fields';
import { navItemSchema } from './navigation';

const spec = z.object({
  id: text('Names the bundle.'),
  title: optionalText('The name that users see.'),
  envName: optionalText('The FrontendEnvironment that it belongs to.'),
  appList: texts('The Frontends in it, in order.').optional(),
  extraNavItems: optionalList(
    z.object({ name: text('Its name in `appList`.'), navItem: navItemSchema.describe('The item.') }),
    'Items that belong to no Frontend.',
  ),
  customNav: optionalList(navItemSchema, 'The whole menu, instead of `appList`.'),
});

export interface Bundle extends KubeObject {
  spec?: z.input<typeof spec>;
}

export const Bundles: Resource<Bundle> = defineResource({
  ...groupVersion,
  kind: 'Bundle',
  plural: 'bundles',
  scope: 'Namespaced',
  schema: z
    .object({
      spec: spec.describe('A menu in the retired format.').optional(),
      status: z.object({}).describe('Always empty.').optional(),
    })
    .describe("Accepted, and has no effect. Use a FrontendEnvironment's `bundles`."),
});

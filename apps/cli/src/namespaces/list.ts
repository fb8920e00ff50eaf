import type { Client } from '@tessera/kube';
import { type Marked, isRoot, isTemplate, parentOf, templateOf } from '@tessera/namespaces-plan';
import { Namespaces } from '@tessera/objects';

type Above = (namespace: Marked) => string | undefined;

export function listRoots(client: Client, root?: string): Promise<void> {
  return list(client, parentOf, isRoot, root);
}

export function listTemplates(client: Client, template?: string): Promise<void> {
  return list(client, templateOf, (namespace) => isTemplate(namespace) && !templateOf(namespace), template);
}

async function list(
  client: Client,
  above: Above,
  isTop: (namespace: Marked) => boolean,
  only?: string,
): Promise<void> {
  const { items } = await client.list({ kind: Namespaces, metadataOnly: true });
  items.sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
  const tops = items.filter((namespace) =>
    only === undefined ? isTop(namespace) : namespace.metadata.name === only,
  );
  if (only !== undefined && tops.length === 0) throw new Error(`namespace ${only} does not exist`);

  const below = new Map(items.map(({ metadata }): [string | undefined, string[]] => [metadata.name, []]));
  for (const namespace of items) below.get(above(namespace))?.push(namespace.metadata.name);
  const draw = (name: string, indent: string, top: string): void => {
    below.get(name)?.forEach((child, index, children) => {
      const isLast = index === children.length - 1;
      // Each namespace has one above it, so a cycle can only lead back to where the drawing began.
      console.log(`${indent}${isLast ? '└── ' : '├── '}${child}${child === top ? ' (cycle)' : ''}`);
      if (child !== top) draw(child, indent + (isLast ? '    ' : '│   '), top);
    });
  };
  for (const { metadata } of tops) {
    console.log(metadata.name);
    draw(metadata.name, '', metadata.name);
  }
}

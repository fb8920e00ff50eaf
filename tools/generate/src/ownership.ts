import type { Kind } from '@tessera/objects';
import { type App, type Declaration, managerOf } from '@tessera/runtime';

const code = (names: readonly string[]): string =>
  [...new Set(names)].map((name) => `\`${name}\``).join(', ');
const kinds = (list: readonly Kind[]): string => [...new Set(list.map(({ kind }) => kind))].join(', ');

function row(app: App, declaration: Declaration): string[] {
  const {
    conditions,
    statusFields = [],
    owns = [],
    watches = [],
    follows = [],
    publishes = [],
  } = declaration;
  return [
    code([managerOf(app)]),
    declaration.for.kind.kind,
    code(conditions),
    code(statusFields),
    kinds(owns.map(({ source }) => source.kind)),
    kinds([...watches.map(({ source }) => source.kind), ...follows]),
    code(watches.flatMap(({ event }) => event?.name ?? [])),
    code(publishes.map(({ name }) => name)),
  ];
}

export function ownershipPage(apps: readonly App[]): string {
  const header = [
    'Manager',
    'Reconciles',
    'Conditions',
    'Other status',
    'Plans',
    'Also watches',
    'Woken by',
    'Publishes',
  ];
  const rows = apps.flatMap((app) => app.declarations.map((declaration) => row(app, declaration)));
  return [
    '# Who owns what',
    '',
    "Generated from the controllers' declarations by `npm run generate`. Every reconciler that owns a condition also",
    'publishes `condition.changed`, and every one that plans objects publishes `object.pruned`. What `policy` and',
    '`namespaces` write depends on the policies and the config file.',
    '',
    ...[header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`),
    '',
  ].join('\n');
}

import type { Labels } from '@tessera/objects';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { connect } from '../connection';

/** A comma starts a new pair only before a key, so a value may hold one. */
function addPairs(text: string, earlier: Labels = {}): Labels {
  const pairs = text.split(/,(?=[^,=]+=)/).map((pair): [string, string] => {
    const equals = pair.indexOf('=');
    if (equals < 1) throw new InvalidArgumentError('It must look like a=b,c=d.');
    return [pair.slice(0, equals), pair.slice(equals + 1)];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

/** Every namespace is named by an argument, so `-n` means nothing; but aliases and scripts pass it. */
function addCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .addOption(new Option('-n, --namespace <name>').hideHelp());
}

function addList(parent: Command): void {
  addCommand(parent, 'list [root]', 'Draw the tree of every root namespace, or of one')
    .alias('ls')
    .action(async (root: string | undefined, _options: unknown, command: Command) => {
      const { listRoots } = await import('./list');
      await listRoots(await connect(command), root);
    });
}

function addNamespace(namespace: Command): void {
  addCommand(
    namespace,
    'describe <name>',
    "Show a namespace's place in its tree, and what propagates through it",
  )
    .option(
      '--accurate-namespace <name>',
      "the controller's namespace (default: accurate, then tessera-system)",
    )
    .action(async (name: string, options: { accurateNamespace?: string }, command: Command) => {
      const { describeNamespace } = await import('./describe');
      await describeNamespace(await connect(command), name, options.accurateNamespace);
    });
  addCommand(namespace, 'set-type <name>', 'Make a namespace a root, a template or neither')
    .addArgument(new Argument('<type>').choices(['root', 'template', 'none']))
    .action(async (name: string, type: string, _options: unknown, command: Command) => {
      const { setType } = await import('./labels');
      await setType(await connect(command), name, type);
    });
}

function addTemplate(template: Command): void {
  addCommand(template, 'list [template]', 'Draw the instances of every template, or of one')
    .alias('ls')
    .action(async (name: string | undefined, _options: unknown, command: Command) => {
      const { listTemplates } = await import('./list');
      await listTemplates(await connect(command), name);
    });
  addCommand(template, 'set <name> <template>', 'Make a namespace an instance of a template').action(
    async (name: string, source: string, _options: unknown, command: Command) => {
      const { setTemplate } = await import('./labels');
      await setTemplate(await connect(command), name, source);
    },
  );
  addCommand(template, 'unset <name>', "Remove a namespace's template").action(
    async (name: string, _options: unknown, command: Command) => {
      const { setTemplate } = await import('./labels');
      await setTemplate(await connect(command), name, undefined);
    },
  );
}

function addSub(sub: Command): void {
  addList(sub);
  addCommand(sub, 'create <name> <parent>', 'Create a sub-namespace')
    .option('--labels <a=b,c=d>', 'labels for it', addPairs)
    .option('--annotations <a=b,c=d>', 'annotations for it', addPairs)
    .action(
      async (
        name: string,
        parent: string,
        options: { labels?: Labels; annotations?: Labels },
        command: Command,
      ) => {
        const { create } = await import('./sub');
        await create(await connect(command), name, parent, {
          labels: options.labels,
          annotations: options.annotations,
        });
      },
    );
  addCommand(sub, 'delete <name>', 'Delete a sub-namespace, and everything in it').action(
    async (name: string, _options: unknown, command: Command) => {
      const { remove } = await import('./sub');
      await remove(await connect(command), name);
    },
  );
  addCommand(sub, 'move <name> <parent>', 'Give a sub-namespace another parent')
    .option('--leave-original', 'keep the SubNamespace in the old parent, in conflict')
    .action(async (name: string, parent: string, options: { leaveOriginal?: true }, command: Command) => {
      const { move } = await import('./sub');
      await move(await connect(command), name, parent, options);
    });
  addCommand(sub, 'graft <name> <parent>', 'Turn a namespace without a parent into a sub-namespace').action(
    async (name: string, parent: string, _options: unknown, command: Command) => {
      const { graft } = await import('./sub');
      await graft(await connect(command), name, parent);
    },
  );
  addCommand(sub, 'cut <name>', 'Turn a sub-namespace into a root; its children follow').action(
    async (name: string, _options: unknown, command: Command) => {
      const { cut } = await import('./sub');
      await cut(await connect(command), name);
    },
  );
}

export function addNamespaceCommands(program: Command): void {
  addList(program);
  addNamespace(addCommand(program, 'namespace', 'Inspect a namespace, or set its type').alias('ns'));
  addTemplate(addCommand(program, 'template', 'Work with template namespaces'));
  addSub(addCommand(program, 'sub', 'Work with sub-namespaces'));
}

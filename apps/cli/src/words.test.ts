import { Command } from 'commander';
import { addConnectionFlags } from './connection';
import { addFrontendCommands } from './frontends/commands';
import { addNamespaceCommands } from './namespaces/commands';
import { addPolicyCommands } from './policy/commands';
import { inCommandersForm } from './words';

const program = new Command();
for (const add of [addConnectionFlags, addFrontendCommands, addNamespaceCommands, addPolicyCommands])
  add(program);

test.each([
  ['-n shop status orders', 'status -n shop orders'],
  ['-n diff -A --context lint status', 'status -n diff -A --context lint'],
  ['-nshop --output=json status', 'status -nshop --output=json'],
  ['-n shop ns --as me describe sub', 'ns describe -n shop --as me sub'],
  ['render -n=shop -p=A=b -pB=c', 'render --namespace=shop --param=A=b -pB=c'],
  ['render -f -n=shop -- -o=json', 'render -f -n=shop -- -o=json'],
  ['events -f -n=shop', 'events -f --namespace=shop'],
  ['status --watch=true -A=false --watch=maybe', 'status --watch --watch=maybe'],
  ['diff --prune=false', 'diff --no-prune'],
  ['policy dryrun --print-diffs=false a generate', 'policy dryrun --print-diffs=false a generate'],
  ['help render', 'help render'],
])('%s', (typed, read) => {
  expect(inCommandersForm(program, typed.split(' '))).toEqual(read.split(' '));
});

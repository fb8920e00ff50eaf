import { join } from 'node:path';
import { formatYaml } from '@tessera/objects';
import { readInputs } from '../src/input/inputs';
import { formatProblem } from '../src/problem';
import { environment, frontend, useFolders } from './tessera';

const folderOf = useFolders();
const CART = formatYaml(frontend('cart'));

async function read(content, options = {}) {
  const folder = folderOf({ 'app.yaml': content });
  const inputs = await readInputs({ filename: [folder], ...options });
  return {
    ...inputs,
    messages: inputs.problems.map((one) => formatProblem(one).replaceAll(`${folder}/`, '')),
  };
}

const template = (spec, parameters, rest = {}) => ({
  apiVersion: 'template.openshift.io/v1',
  kind: 'Template',
  objects: [frontend('cart', spec, 'fixed')],
  parameters,
  ...rest,
});

test.each([
  ['CRLF', CART.replaceAll('\n', '\r\n')],
  ['a byte order mark', `\uFEFF${CART}`],
  ['empty documents', `---\n# nothing\n---\n${CART}---\n`],
  ['JSON', JSON.stringify(frontend('cart'), null, '\t')],
  ['a List', { apiVersion: 'v1', kind: 'List', items: [frontend('cart')] }],
  ['anchors', CART.replace('name: cart', 'name: &name cart').replace('title: cart', 'title: *name')],
  ['null fields', `${CART}  replicas:\n`],
  ['a PodTemplate', `${CART}---\napiVersion: v1\nkind: PodTemplate\n`],
  ['an unrelated kind', `${CART}---\napiVersion: cloud.redhat.com/v1alpha1\nkind: ClowdApp\n`],
  [
    'a Template of other things',
    CART +
      '---\n' +
      formatYaml({ ...template({}, [{ name: 'A', required: true }]), objects: [{ kind: 'ClowdApp' }] }),
  ],
])('%s reads like the clean file', async (_name, content) => {
  const { frontends, messages } = await read(content);
  expect([frontends, messages]).toEqual([[frontend('cart', {}, 'default')], []]);
});

test.each([
  ['bad YAML', CART.replace('  title', '\ttitle'), 'app.yaml:13: a tab is used for indentation'],
  [
    'an unknown field',
    `${CART}  replica: 2\n`,
    'app.yaml:14: Frontend default/cart: spec.replica: unknown field. Did you mean replicas?',
  ],
  ['a field named like a prototype', `${CART}  constructor: 2\n`, 'spec.constructor: unknown field'],
  [
    'a number for text',
    CART.replace('title: cart', 'title: 1.10'),
    'spec.title: expected string, received number. Quote it.',
  ],
  [
    'a missing field',
    CART.replace('  title: cart\n', ''),
    'app.yaml:5: Frontend default/cart: spec.title: is required',
  ],
  [
    'a wrong version',
    CART.replace('v1alpha1', 'v1'),
    'app.yaml:1: there is no kind Frontend in cloud.redhat.com/v1.',
  ],
  [
    'full-width letters',
    CART.replace('Frontend', 'Ｆｒｏｎｔｅｎｄ'),
    'app.yaml:2: kind: is empty, or has a character',
  ],
  [
    'a misspelt Template',
    { ...template({}, []), kind: 'template' },
    'app.yaml:2: there is no kind template in template.openshift.io/v1. Did you mean Template',
  ],
  [
    'a Template of a wrong version',
    { ...template({}, []), apiVersion: 'apps.openshift.io/v1' },
    'app.yaml:1: there is no kind Template in apps.openshift.io/v1.',
  ],
  ['no kind', 'replicas: 2\n', 'app.yaml:1: this is no Kubernetes object'],
  ['nothing', '', 'found no Frontend or FrontendEnvironment'],
  ['Latin-1', Buffer.from(`${CART}# caf\xe9\n`, 'latin1'), 'app.yaml: this is not UTF-8 text'],
  ['a file past the limit', Buffer.alloc(2 ** 24 + 1, '#'), 'app.yaml: it is over the limit of 16 MiB'],
  [
    'a repeated object',
    `${CART}---\n${CART}`,
    'app.yaml:15: Frontend default/cart: takes the place of the one at app.yaml:1',
  ],
  [
    'a missing parameter',
    template({}, [{ name: 'TAG', required: true }]),
    'no value for the required parameter TAG. Pass -p TAG=VALUE.',
  ],
  [
    'a default that is no text',
    template({}, [{ name: 'TAG', value: 1.1 }]),
    'the value of TAG is not text. Quote it.',
  ],
  [
    'an undeclared parameter',
    template({ title: '${TITLE}' }, []),
    'the Template declares no parameter TITLE',
  ],
  [
    'parameters past the limit',
    template({ title: '${A}'.repeat(5000) }, [{ name: 'A', value: 'a'.repeat(5000) }]),
    'expand to more than 16 MiB',
  ],
])('%s gives one message', async (_name, content, message) => {
  expect((await read(content)).messages).toEqual([expect.stringContaining(message)]);
});

test.each(['007', 'true', 'a: b\nc', '$& ${OTHER} "', 'x=y'])(
  'the parameter value %j stays text',
  async (value) => {
    const content = template({ title: '${TITLE}' }, [{ name: 'TITLE', value: 'default' }, { name: 'OTHER' }]);
    expect((await read(content, { param: [`TITLE=${value}`] })).frontends[0].spec.title).toBe(value);
  },
);

test.each(['v1', 'template.openshift.io/v1'])(
  'a Template of %s is processed as OpenShift does',
  async (apiVersion) => {
    const spec = { replicas: '${{COUNT}}', title: '${{WORD}}', image: 'app:${COUNT}${EMPTY}' };
    const parameters = [{ name: 'COUNT', value: '3' }, { name: 'WORD', value: 'word' }, { name: 'EMPTY' }];
    const content = template(spec, parameters, { apiVersion, labels: { team: '${WORD}' } });
    expect((await read(content, { namespace: 'shop' })).frontends).toMatchObject([
      {
        metadata: { namespace: 'shop', labels: { team: 'word' } },
        spec: { replicas: 3, title: 'word', image: 'app:3' },
      },
    ]);
  },
);

test('-p wins over a parameter file', async () => {
  const paramFile = join(folderOf({ values: 'A=file\nB=file\n' }), 'values');
  const content = template({ title: '${A} ${B}' }, [{ name: 'A' }, { name: 'B' }]);
  expect((await read(content, { paramFile, param: ['B=flag'] })).frontends[0].spec.title).toBe('file flag');
});

test('a parameter file may have comments, quotes and CRLF', async () => {
  const values =
    '  # note\r\nA=https://example.com/#top # note\r\n\r\nexport B = " b # "\r\nC=\'"\'\r\nD= # none';
  const paramFile = join(folderOf({ values }), 'values');
  const parameters = [...'ABCD'].map((name) => ({ name, value: 'default' }));
  const { frontends } = await read(template({ title: '${A}|${B}|${C}|${D}' }, parameters), { paramFile });
  expect(frontends[0].spec.title).toBe('https://example.com/#top| b # |"|');
});

test.each(['B: hunter2', 'B="hunter2', 'B="a" hunter2'])('the parameter line %j is refused', async (line) => {
  const paramFile = join(folderOf({ values: `A=1\n${line}\nC=1\n` }), 'values');
  await expect(read(CART, { paramFile })).rejects.toThrow(/values:2: expected NAME=VALUE(?!.*hunter2)/);
});

test('an empty namespace is no namespace, as in kubectl', async () => {
  expect((await read(CART, { namespace: '' })).frontends[0].metadata.namespace).toBe('default');
});

test.each([
  ['', 'a file name is empty'],
  [`${process.execPath}/below`, 'no such file or folder'],
])('the path %j gives one message', async (path, cause) => {
  expect((await readInputs({ filename: [path] })).problems).toMatchObject([{ file: path, cause }]);
});

test('subfolders are read only when asked for, and other files never', async () => {
  const filename = [folderOf({ 'site.yml': environment(), 'apps/cart.yaml': CART, 'README.md': '# :' })];
  const [flat, deep] = [await readInputs({ filename }), await readInputs({ filename, recursive: true })];
  expect([flat.frontends.length, deep.frontends.length, deep.problems]).toEqual([0, 1, []]);
});

import { z } from 'zod';
import {
  celRules,
  conditionsSchema,
  crdOf,
  defineResource,
  describeIssues,
  int32Schema,
  intOrStringSchema,
  stringMapSchema,
} from './crd';

function versionOf(shape) {
  const names = { group: 'example.test', version: 'v1', kind: 'Tile', plural: 'tiles' };
  return crdOf(defineResource({ ...names, scope: 'Cluster', schema: z.object(shape) })).spec.versions[0];
}

const fieldOf = (schema) => versionOf({ spec: schema }).schema.openAPIV3Schema.properties.spec;
const preserved = { 'x-kubernetes-preserve-unknown-fields': true };
const rule = { rule: 'self == oldSelf', message: 'is immutable' };

test.each([
  ['a description', z.string().optional().describe('Hue.'), { type: 'string', description: 'Hue.' }],
  ['an integer', z.int(), { type: 'integer' }],
  ['a map', stringMapSchema, { type: 'object', additionalProperties: { type: 'string' } }],
  ['any value', z.unknown(), preserved],
  ['a list of any values', z.array(z.unknown()), { type: 'array', items: preserved }],
  ['a union', z.union([z.boolean(), z.string()]), preserved],
  ['a map of any values', z.record(z.string(), z.unknown()), { type: 'object', ...preserved }],
  ['a strict object', z.strictObject({}), { type: 'object' }],
  [
    'a loose object',
    z.looseObject({ a: z.string() }),
    { type: 'object', required: ['a'], properties: { a: { type: 'string' } }, ...preserved },
  ],
  ['a default', z.string().meta({ default: 'x' }).optional(), { type: 'string', default: 'x' }],
  ['a rule', z.string().meta(celRules(rule)), { type: 'string', 'x-kubernetes-validations': [rule] }],
  [
    'int-or-string',
    intOrStringSchema.optional(),
    { 'x-kubernetes-int-or-string': true, anyOf: [{ type: 'integer' }, { type: 'string' }] },
  ],
])('%s in a CRD', (_name, schema, expected) => {
  expect(fieldOf(schema)).toEqual(expected);
});

test('a description keeps what the schema already said', () => {
  expect(fieldOf(int32Schema.describe('Count.'))).toMatchObject({ format: 'int32', description: 'Count.' });
  expect(fieldOf(conditionsSchema.optional())).toMatchObject({ 'x-kubernetes-list-map-keys': ['type'] });
});

test('only a kind with a status has the subresource', () => {
  expect(versionOf({ status: z.object({}) }).subresources).toEqual({ status: {} });
  expect(versionOf({ spec: z.object({}) }).subresources).toBeUndefined();
});

test('an issue names its field and its cause', () => {
  const { error } = z.array(z.object({ labels: stringMapSchema })).safeParse([{ labels: { 'a.b': 1 } }]);
  expect(describeIssues(error, ['spec', 'items'])).toEqual([
    'spec.items[0].labels["a.b"]: expected string, received number',
  ]);
});

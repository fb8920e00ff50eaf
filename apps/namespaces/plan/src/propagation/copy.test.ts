import { BUCKET_LABEL } from '@tessera/objects';
import { parseConfig } from '../config';
import { copyAction, copyOf } from './copy';
import { FROM_ANNOTATION, PROPAGATE_ANNOTATION } from '../markers';
import { trimWatched } from './trim';

const secret = (annotations, more = {}) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'a', namespace: 'n', uid: 'u', resourceVersion: '1', annotations },
  data: { password: 'aHVudGVyMg==' },
  ...more,
});
const original = (mode?) => secret({ [PROPAGATE_ANNOTATION]: mode });
const copy = (mode?) => secret({ [PROPAGATE_ANNOTATION]: mode, [FROM_ANNOTATION]: 'above' });
const token = { ...original('update'), type: 'kubernetes.io/service-account-token' };

test.each([
  ['update', original('update'), ['create', 'apply', 'apply', 'overwrite', 'overwrite']],
  ['create', original('create'), ['create', 'apply', 'nothing', 'nothing', 'nothing']],
  ['not annotated', original(), ['nothing', 'delete', 'nothing', 'nothing', 'nothing']],
  ['missing', undefined, ['nothing', 'delete', 'nothing', 'nothing', 'nothing']],
  ['mistyped', original('Update'), ['nothing', 'nothing', 'nothing', 'nothing', 'nothing']],
  ['a token', token, ['nothing', 'delete', 'nothing', 'nothing', 'nothing']],
])('when the source is %s', (_what, above, expected) => {
  const present = [undefined, copy('update'), copy('create'), original('update'), original()];
  expect(present.map((object) => copyAction(above, object))).toEqual(expected);
});

test("a copy is not filed in its source's bucket", () => {
  const source = original('update');
  source.metadata.labels = { team: 'shop', [BUCKET_LABEL]: '7' };
  const { labels } = copyOf(parseConfig('{}'), source, 'below').metadata;
  expect([labels.team, labels[BUCKET_LABEL]]).toEqual(['shop', undefined]);
});

test('a terminating copy is waited out', () => {
  const going = copy('update');
  going.metadata.deletionTimestamp = '2026-01-01T00:00:00Z';
  expect([copyAction(original('update'), going), copyAction(undefined, going)]).toEqual([
    'nothing',
    'nothing',
  ]);
});

test("the cache keeps no data of other Secrets, not even in kubectl's annotation", () => {
  const other = secret({
    'kubectl.kubernetes.io/last-applied-configuration': '{"data":{"password":"aHVudGVyMg=="}}',
  });
  expect(trimWatched(other)).toEqual({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'a', namespace: 'n', uid: 'u', resourceVersion: '1' },
  });
});

test('the cache keeps originals and copies whole', () => {
  for (const object of [original('create'), copy('update')]) expect(trimWatched(object)).toEqual(object);
});

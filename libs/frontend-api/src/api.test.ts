import { crdOf } from '@tessera/objects';
import {
  Bundles,
  FrontendEnvironments,
  Frontends,
  callsForPurge,
  environmentObjectMeta,
  isMember,
  isRolledOut,
  literal,
  readS3Settings,
} from './index';

function undescribed({ properties = {}, items }, path) {
  const fields = Object.entries(properties).flatMap(([name, field]) => [
    ...(field.description ? [] : [`${path}.${name}`]),
    ...undescribed(field, `${path}.${name}`),
  ]);
  return items ? undescribed(items, `${path}[]`) : fields;
}

test.each([Frontends, FrontendEnvironments, Bundles])(
  'kubectl explains every field of a $kind',
  (resource) => {
    const root = crdOf(resource).spec.versions[0].schema.openAPIV3Schema;
    expect(undescribed(root, '')).toEqual(['.apiVersion', '.kind', '.metadata']);
  },
);

const frontend = (spec = {}, metadata = {}) => ({
  metadata: { name: 'cart', namespace: 'shop', ...metadata },
  spec: { envName: 'stage', image: 'cart:1', ...spec },
});
const environment = (spec = {}, labels = {}) => ({ metadata: { name: 'stage', labels }, spec });

test.each([
  ['that is paused', frontend({ disabled: true }), {}, true],
  ['of another environment', frontend({ envName: 'production' }), {}, false],
  ['that is being deleted', frontend({}, { deletionTimestamp: '2026-01-01T00:00:00Z' }), {}, false],
  ['in an allowed namespace', frontend(), { allowedNamespaces: ['[', 's?op'] }, true],
  ['in another namespace', frontend(), { allowedNamespaces: ['shop-*'] }, false],
])('the membership of a Frontend %s', (_name, object, spec, expected) => {
  expect(isMember(object, environment(spec))).toBe(expected);
});

test.each([
  [{}, {}, true],
  [{ image: '' }, {}, false],
  [{ akamaiCacheBustDisable: true }, {}, false],
  [{}, { akamaiCacheBustImage: '' }, false],
  [{}, { disableContainerDeployments: true }, false],
  [
    { akamaiCacheBustPaths: ['https://a.test/b'] },
    { akamaiCacheBustURL: '', akamaiCacheBustURLs: [''] },
    false,
  ],
])('with %j and %j, a purge is called for: %s', (spec, changed, expected) => {
  const purging = {
    enableAkamaiCacheBust: true,
    akamaiCacheBustImage: 'purge:1',
    akamaiCacheBustURL: 'a.test',
  };
  expect(callsForPurge(frontend(spec), environment({ ...purging, ...changed }))).toBe(expected);
});

test("an earlier image's rollout does not count", () => {
  const status = { rollout: { image: 'cart:1' } };
  expect(['cart:1', 'cart:2'].map((image) => isRolledOut({ ...frontend({ image }), status }))).toEqual([
    true,
    false,
  ]);
});

test("an environment's own frontendenv label wins", () => {
  expect(environmentObjectMeta(environment({}, { frontendenv: 'mine' }), 'shop', 'stage').labels).toEqual({
    frontendenv: 'mine',
  });
});

test('every dollar sign is doubled', () => {
  expect(literal('$(A) $$ $&')).toBe('$$(A) $$$$ $$&');
});

test('missing S3 settings are named, and no value is', () => {
  const { failure } = readS3Settings({ PUSHCACHE_AWS_SECRET_ACCESS_KEY: 'hidden', PUSHCACHE_AWS_REGION: '' });
  expect(failure.message).toBe(
    'the controller was started without PUSHCACHE_AWS_ACCESS_KEY_ID, PUSHCACHE_AWS_BUCKET_NAME, PUSHCACHE_AWS_REGION, PUSHCACHE_AWS_ENDPOINT',
  );
});

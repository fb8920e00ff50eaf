import { readCheck } from './check';

test('the defaults come from `sso`', () => {
  const check = readCheck('https://sso.example.test/realm//', {});
  expect(check).toMatchObject({
    standard: 'openid',
    issuer: 'https://sso.example.test/realm',
    intervalMs: 60_000,
    degradedAfterMs: 300_000,
  });
  expect(check.url.href).toBe('https://sso.example.test/realm/.well-known/openid-configuration');
});

test('the issuer is the url without its suffix, wherever that sits', () => {
  const url = 'https://h:443/.well-known/oauth-authorization-server/t';
  expect(readCheck('', { url })).toMatchObject({ standard: 'oauth', issuer: 'https://h:443/t' });
});

const path = '/.well-known/openid-configuration';
test.each([
  [{}, 'spec.sso must be an https:// URL'],
  [{ url: `http://h${path}` }, 'spec.wellKnown.url must be an https:// URL'],
  [{ url: `https://me:hunter2@h${path}` }, 'spec.wellKnown.url must not hold credentials'],
  [{ url: `https://h${path}?` }, 'no query or fragment'],
  [{ url: `https://h${path}#a` }, 'no query or fragment'],
  [{ url: `https://h${path}s` }, 'must contain'],
  [{ url: `https://h${path}`, interval: '999ms' }, 'spec.wellKnown.interval'],
  [{ url: `https://h${path}`, degradedAfter: '1d' }, 'spec.wellKnown.degradedAfter'],
  [{ url: `https://h${path}`, degradedAfter: '-1s' }, 'spec.wellKnown.degradedAfter'],
])('%j is unusable', (wellKnown, cause) => {
  expect(readCheck('sso', wellKnown)).toEqual({ invalid: expect.stringContaining(cause) });
});

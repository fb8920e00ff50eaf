import { judgeReply } from './document';

const issuer = 'https://h/t';
const oauth = {
  issuer,
  authorization_endpoint: 'https://h/a',
  token_endpoint: 'https://h/k',
  response_types_supported: ['code'],
};
const openid = {
  ...oauth,
  jwks_uri: 'https://h/j',
  subject_types_supported: ['public'],
  id_token_signing_alg_values_supported: ['ES256', 'RS256'],
};

function judge(standard, changes, contentType = 'Application/JSON; charset=utf-8', expected?) {
  const body = JSON.stringify({ ...{ openid, oauth }[standard], ...changes });
  const fault = judgeReply({ contentType, body }, { standard, issuer }, expected);
  return fault && (fault.detail ?? fault.cause);
}

test.each([
  ['openid', { unknown: 1, issuer: `${issuer}/` }, undefined],
  ['openid', { issuer: `${issuer}//` }, 'IssuerMismatch'],
  ['openid', { issuer: 'https://H/t' }, 'IssuerMismatch'],
  ['openid', { issuer: `${issuer}?a` }, 'issuer must be an HTTPS URL with no query or fragment'],
  [
    'openid',
    { authorization_endpoint: undefined, grant_types_supported: ['client_credentials'] },
    'authorization_endpoint is missing',
  ],
  ['openid', { authorization_endpoint: 'http://h/a' }, 'authorization_endpoint must be an HTTPS URL'],
  ['openid', { token_endpoint: undefined }, 'token_endpoint is missing'],
  ['openid', { token_endpoint: undefined, grant_types_supported: ['implicit'] }, undefined],
  ['openid', { jwks_uri: null }, 'jwks_uri is missing'],
  ['openid', { subject_types_supported: 'public' }, 'subject_types_supported must be an array of strings'],
  [
    'openid',
    { id_token_signing_alg_values_supported: ['ES256'] },
    'id_token_signing_alg_values_supported must be an array that includes RS256',
  ],
  ['oauth', { subject_types_supported: 1 }, undefined],
  ['oauth', { authorization_endpoint: undefined }, 'authorization_endpoint is missing'],
  ['oauth', { authorization_endpoint: undefined, grant_types_supported: ['client_credentials'] }, undefined],
  ['oauth', { jwks_uri: 'http://h/j' }, 'jwks_uri must be an HTTPS URL'],
  ['oauth', { response_types_supported: undefined }, 'response_types_supported is missing'],
])('%s with %j: %s', (standard, changes, verdict) => {
  expect(judge(standard, changes)).toBe(verdict);
});

test('the media type must be JSON', () => {
  expect(judge('openid', {}, 'application/jsonp')).toBe('not application/json');
});

test.each(['', '[]', '<html>'])('%j is no document', (body) => {
  expect(judgeReply({ contentType: 'application/json', body }, {})?.cause).toBe('InvalidDocument');
});

test('an expected document replaces the checks: member order is free, array order is not', () => {
  const changes = { issuer: 'other', list: [1, 2] };
  expect(judge('oauth', changes, 'text/plain', { list: [1, 2], ...oauth, issuer: 'other' })).toBeUndefined();
  expect(judge('oauth', changes, 'text/plain', { ...oauth, ...changes, list: [2, 1] })).toBe(
    'UnexpectedDocument',
  );
});

import { caddyHeaders, skippedHeaders } from './headers';

test.each([
  ['a plain value', 'max-age=60', 'max-age=60'],
  ['a value with spaces', 'public, max-age=60', '"public, max-age=60"'],
  ['a quoted value', '"a b"', '"a b"'],
  ['a value in backticks', '`say "a"`', '`say "a"`'],
  ['two quoted words', '"a" "b"', '"\\"a\\" \\"b\\""'],
  ['a lone quote', '"', '"\\""'],
  ['an empty value', '', '""'],
  ['a comment', '#x', '"#x"'],
  ['a variable', '$(APP_NAME)$', '"$$(APP_NAME)$$"'],
  ['text beyond ASCII', 'é', '"é"'],
])('D4: %s is one token', (_name, value, written) => {
  expect(caddyHeaders({ 'X-A': value })).toBe(`header {\nX-A ${written}\n}`);
});

test.each([
  ['X A', 'a', '["X A"]: not a header name'],
  ['X\n', 'a', '["X\\n"]: not a header name'],
  ['', 'a', 'not a header name'],
  ['X', '}', '.X: the value is a lone brace'],
  ['X', 'a\nrespond 200', '.X: the value holds a control character'],
  ['X', 'a\u0085', '.X: the value holds a control character'],
  ['X', '"a\\"', '.X: the value holds a backslash'],
])('D4: %j with %j is skipped', (name, value, cause) => {
  const headers = { [name]: value, Kept: 'yes' };
  expect(caddyHeaders(headers)).toBe('header {\nKept yes\n}');
  expect(skippedHeaders(headers)).toEqual([expect.stringContaining(cause)]);
});

test('headers are sorted by bytes, whatever their names', () => {
  const headers = JSON.parse('{"a":"1","9":"1","10":"1","__proto__":"1","B":"1","-Server":"1"}');
  expect(caddyHeaders(headers)).toBe('header {\n-Server 1\n10 1\n9 1\nB 1\n__proto__ 1\na 1\n}');
});

test('no headers give an empty value', () => {
  expect(caddyHeaders({})).toBe('');
});

import { parseConfig } from './config';

test.each(['', '# nothing\n', 'labelKeys:\nwatches:\n'])('everything defaults to empty in %j', (text) => {
  const config = parseConfig(text);
  expect([config.labelKeys('team'), config.watches, config.namingPolicies]).toEqual([false, [], []]);
});

test.each([
  ['*', 'team', true],
  ['*', 'x.io/team', false],
  ['*.io/*', 'x.io/team', true],
  ['team', 'Team', false],
  ['team', 'teams', false],
])('the glob %s on %s is %s', (glob, key, expected) => {
  expect(parseConfig(`labelKeys: [other, '${glob}']`).labelKeys(key)).toBe(expected);
});

test('a kind without a group is a core kind, and one that is listed twice counts once', () => {
  const { watches } = parseConfig(
    "watches: [{version: v1, kind: Secret}, {group: '', version: v1, kind: Secret}]",
  );
  expect(watches).toEqual([{ group: '', version: 'v1', kind: 'Secret' }]);
});

test('a file saved on Windows reads the same', () => {
  expect(parseConfig('\uFEFFlabelKeys:\r\n- team\r\n').labelKeys('team')).toBe(true);
});

test.each([
  ['labelKeys: []\nlabelkeys: []', 'line 2: Unrecognized key: "labelkeys"'],
  ['watches:\n- {version: v1, kind: Secret, name: a}', 'line 2: watches[0]: Unrecognized key: "name"'],
  ['watches:\n- kind: Secret', 'line 2: watches[0].version: expected string'],
  [
    'watches:\n- {group: a, version: v1, kind: K}\n- {group: a, version: v2, kind: K}',
    'line 3: watches[1]: K.a is already watched as v1',
  ],
  ['labelKeys: team', 'line 1: labelKeys: expected array, received string'],
  ['labelKeys:\n- team\n- "[a"', 'line 3: labelKeys[1]: malformed pattern "[a"'],
  ['propagateLabelKeyExcludes: ["[a"]', 'propagateLabelKeyExcludes[0]: malformed pattern'],
  [
    'namingPolicies: [{root: "(a", match: b}]',
    'namingPolicies[0].root: error parsing regexp: missing closing )',
  ],
  ['namingPolicies: [{root: "(?=a)", match: b}]', 'namingPolicies[0].root: error parsing regexp'],
  ['labelKeys: [a]\n---\nlabelKeys: [b]', 'line 3: expected one document'],
  ['- team', 'expected object, received array'],
  ['labelKeys: [a', 'line 1'],
])('%j is refused', (text, message) => {
  expect(() => parseConfig(text)).toThrow(message);
});

test.each(['labelKeys', 'annotationKeys', 'subNamespaceLabelKeys', 'subNamespaceAnnotationKeys'])(
  '%s cannot name a marker',
  (list) => {
    expect(() => parseConfig(`${list}: [accurate.cybozu.com/type]`)).toThrow(
      `${list}[0]: keys under accurate.cybozu.com/`,
    );
  },
);

test('a file past the limit is refused unread', () => {
  expect(() => parseConfig('#'.repeat(2 * 1024 * 1024))).toThrow('over 1048576 bytes');
});

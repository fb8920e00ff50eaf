// For each parser: what it is fed, and what must hold besides the caps on time and memory.
import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { TemplateError, fromJson, renderSync, standardFunctions } from '@tessera/go-template';
import { ApiError, TransportError, watchEvents } from '@tessera/kube';
import {
  YamlError,
  compareQuantities,
  compileGlob,
  formatYaml,
  parseDuration,
  parseQuantity,
  parseYaml,
  parseYamlDocuments,
  sameJson,
} from '@tessera/objects';
import fc from 'fast-check';
import { soup } from './texts';

export interface Target {
  /** Of its grammar. Texts are made of them. */
  pieces: string[];
  /** Of the long texts. */
  length: number;
  /** Makes half of the texts, if they need more form than chance gives them. */
  formed?: fc.Arbitrary<string>;
  /** A second input. */
  other?: fc.Arbitrary<string>;
  /** Throws if the parser is wrong. Returns whether it accepted the text. */
  feed(text: string, other: string): boolean | Promise<boolean>;
}

const words = (text: string): string[] => text.split(' ');
const KiB = 1024;

/** The result, or undefined if the parser refuses in the way that it promises. */
function unlessRefused<R>(isRefusal: (error: unknown) => boolean, parse: () => R): R | undefined {
  try {
    return parse();
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

const quantities: Target = {
  pieces: words('0 1 5 9 00 . + - e E m k M G Ki Mi Ei n u'),
  length: 1024 * KiB,
  feed(text) {
    const quantity = parseQuantity(text);
    if (!quantity) return false;
    const { sign, digits, exponent } = quantity;
    const canonical = parseQuantity(`${sign < 0 ? '-' : ''}0.${digits}e${exponent}`);
    if (canonical) assert.equal(compareQuantities(canonical, quantity), 0);
    if (!Number.isNaN(Number(text)))
      assert.equal(Number(`${sign < 0 ? '-' : ''}0.${digits}e${exponent}`) + 0, Number(text) + 0);
    return true;
  },
};

const durations: Target = {
  pieces: words('0 1 30 1.5 .5 9223372036 . + - ns us µs ms s m h 1s 2h d'),
  length: 1024 * KiB,
  feed(text) {
    const nanoseconds = parseDuration(text);
    if (nanoseconds === undefined) return false;
    assert.equal(parseDuration(`${nanoseconds}ns`), nanoseconds);
    if (/^[\d.].*[a-z]$/.test(text)) assert.equal(parseDuration(`-${text}1ns`), -nanoseconds - 1n);
    return true;
  },
};

/** A second way to match, for patterns with no class and no escape. */
function globAsRegExp(pattern: string): RegExp {
  const parts = [...pattern].map(
    (one) => ({ '*': '[^/]*', '?': '[^/]' })[one] ?? `\\u{${one.codePointAt(0)?.toString(16)}}`,
  );
  return new RegExp(`^${parts.join('')}$`, 'u');
}

const globs: Target = {
  pieces: words('a b / * ? [ ] [a-c] [^b] ^ - \\ é'),
  length: 64 * KiB,
  // The longest name that is ever matched is a label's key: 253 characters, a slash and 63 more.
  other: fc.oneof(soup(words('a b / é'), 4), fc.constant('a'.repeat(317))),
  feed(pattern, name) {
    const matches = unlessRefused(
      (error) => String(error).includes('malformed pattern'),
      () => compileGlob(pattern),
    );
    const matched = matches?.(name);
    if (pattern.length + name.length < 30 && !/[[\\]/.test(pattern))
      assert.equal(matched, globAsRegExp(pattern).test(name));
    return matches !== undefined;
  },
};

const YAML = [
  ...words('a b: 0 1 0644 1e3 1_0 yes ~ [ ] { } , " \' \\ # &x *x <<: ? | > !!int !!binary % __proto__ é'),
  ...[' ', '  ', '\n', '\t', '\r', '- ', ': ', 'a: ', '\n---\n'],
];

function assertRoundTrip(value: unknown): void {
  assert.ok(sameJson(parseYaml(formatYaml(value)), value), 'what is written reads back as something else');
}

const yamlReader: Target = {
  pieces: YAML,
  length: 64 * KiB,
  feed(text) {
    const documents = unlessRefused(
      (error) => error instanceof YamlError,
      () => parseYamlDocuments(text),
    );
    for (const document of documents ?? []) assert.ok(document.lineOf(['a', 0, 'b']) >= 1);
    if (documents?.[0]) assertRoundTrip(documents[0].value);
    return documents !== undefined;
  },
};

const yamlWriter: Target = {
  pieces: YAML,
  length: 128 * KiB,
  other: soup(YAML, 100),
  feed(text, other) {
    assertRoundTrip({ [`${text}-1`]: [other, { [other]: text }], [`${text}-0`]: text, [text]: null });
    return true;
  },
};

const EVENT = '{"type":"ADDED","object":{"metadata":{"name":"hunter2","resourceVersion":"7"}}}\n';
const STREAM = [
  EVENT,
  EVENT,
  '\n',
  ' ',
  '\r',
  ...words('{ } [ ] " , null 410 "type": "ADDED" "object": hunter2 {"type":"ERROR","object":'),
];
const anyEvent = fc
  .record({
    type: fc.constantFrom('ADDED', 'DELETED', 'BOOKMARK', 'ERROR', 7),
    object: fc.record(
      {
        code: fc.jsonValue(),
        message: fc.jsonValue(),
        metadata: fc.record(
          { name: fc.jsonValue(), resourceVersion: fc.constantFrom('7', '', 7) },
          { requiredKeys: [] },
        ),
      },
      { requiredKeys: [] },
    ),
  })
  .map((event) => `${JSON.stringify(event)}\n`);

async function readStream(text: string, chunkLength: number): Promise<{ events: unknown[]; error?: string }> {
  const chunks = Array.from({ length: Math.ceil(text.length / chunkLength) }, (_, at) =>
    text.slice(at * chunkLength, (at + 1) * chunkLength),
  );
  const events: unknown[] = [];
  try {
    for await (const { type, object } of watchEvents(Readable.from(chunks))) {
      assert.ok(object.metadata.resourceVersion, 'the next watch would have no version to start from');
      assert.ok(
        type === 'BOOKMARK' || typeof object.metadata.name === 'string',
        'the cache would have no key for it',
      );
      events.push(type);
    }
    return { events };
  } catch (error) {
    if (error instanceof ApiError) assert.equal(typeof error.code, 'number');
    else if (!(error instanceof TransportError) || error.message.includes('hunter2')) throw error;
    return { events, error: error.message };
  }
}

const watchStream: Target = {
  pieces: STREAM,
  length: 1024 * KiB,
  formed: anyEvent,
  other: fc.integer({ min: 2, max: 2000 }).map(String),
  async feed(text, chunks) {
    const whole = await readStream(text, text.length + 1);
    assert.deepEqual(await readStream(text, Math.ceil((text.length + 1) / Number(chunks))), whole);
    return whole.error === undefined;
  },
};

const TEMPLATE = [
  ' ',
  ...['{{', '}}', '{{-', '(', ')', '|', '.a', '.', '$x', ':=', '"', '`', '/*', '1', '0x', 'a'],
  ...[
    'if .a',
    'range .a',
    'with .',
    'else',
    'end',
    'define "t"',
    'template "t" .',
    '$x := 1',
    'break',
    '.',
  ].map((action) => `{{${action}}}`),
];
const DATA = fromJson({ a: [1, 'x', { b: null }] });
const OPERANDS = [
  ...words('.a . 0 -1 3 99999 9223372036854775807 1e308 "" "a" "(a*)*b" "%99999d" nil'),
  '(until 99999)',
  '(repeat 500000 "a")',
  '(repeat 200000 "1 ")',
];

function renders(template: string): boolean {
  const isRefusal = (error: unknown): boolean =>
    error instanceof TemplateError &&
    !(error.cause instanceof TypeError || error.cause instanceof RangeError);
  return unlessRefused(isRefusal, () => renderSync(template, { data: DATA, now: new Date(0) })) !== undefined;
}

const call = fc
  .tuple(
    fc.constantFrom(...standardFunctions.keys()),
    fc.array(fc.constantFrom(...OPERANDS), { maxLength: 3 }),
  )
  .map(([name, operands]) => `{{ ${name} ${operands.join(' ')} }}`);

const templates: Target = {
  pieces: TEMPLATE,
  length: 512 * KiB,
  formed: call,
  feed: renders,
};

export const TARGETS: Record<string, Target> = {
  quantities,
  durations,
  globs,
  yamlReader,
  yamlWriter,
  watchStream,
  templates,
};

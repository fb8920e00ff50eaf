import fc from 'fast-check';
import { fromBytes, toBytes } from './bytes';
import { formatFloat } from './float';
import { fromJson, renderSync, standardFunctions, TemplateError, toJson } from '.';

const seed = 20_261;
const limits = { steps: 5000, outputSize: 2000, stringSize: 2000, listSize: 200, memory: 500_000 };
const data = fromJson({ a: { b: [1, 'x', null] }, s: 'é😀', n: 3, f: 0.5, z: null });
const ENGINE_ERRORS = ['TypeError', 'RangeError', 'SyntaxError', 'ReferenceError'];

/** Renders within the limits, or fails with a template error that no fault of ours caused. */
function outcome(template) {
  try {
    const output = renderSync(template, { data, limits, now: new Date(0) });
    expect(output.length).toBeLessThanOrEqual(limits.outputSize);
    return 'rendered';
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    expect(error.message).toMatch(/^template: tmpl:\d+:/);
    expect(ENGINE_ERRORS).not.toContain(error.cause?.name);
    return error.phase;
  }
}

const oneOf = (text) => fc.constantFrom(...text.split(' '));
const ARGUMENTS = {
  string: fc.oneof(
    oneOf(
      '"" "a" "\\xff" .s "%d%*s%[9]v%.99f%c" "1.2.3" "^1.x" "(a*)|$" "$1" "2006-01-02" "1h" "{\\"a\\":[1]}" "YQ=="',
    ),
    fc.string({ maxLength: 8 }).map((text) => JSON.stringify(text)),
  ),
  int: oneOf('0 1 -1 7 -300 .n 9223372036854775807 -9223372036854775808'),
  float: fc.constantFrom('0.0', '.f', '-1e308', '5e-324', '(mulf 1e308 1e308)', '(round 1 999)'),
  bool: oneOf('true false'),
  list: fc.constantFrom('list', '.a.b', '(until 3)', '(list (list) . 2.5)'),
  map: oneOf('. .a dict .missing'),
};
const anything = fc.oneof(
  ...Object.values(ARGUMENTS),
  fc.constantFrom('nil', '.z', 'now', '(semver "1")', '(set .a "a" .a)'),
);
const argument = (type) => ARGUMENTS[type] ?? anything;

const call = fc
  .constantFrom(...standardFunctions)
  .chain(([name, { fixed, rest }]) =>
    fc
      .tuple(fc.tuple(...fixed.map(argument)), fc.array(argument(rest), { maxLength: rest ? 3 : 0 }))
      .map((args) => [name, ...args.flat()].join(' ')),
  );

test('any run of tokens renders or is a template error', () => {
  const token = oneOf(
    '{{ {{ }} }} {{- -}} /* */ ( ) | := = , . .a $ $x " ` \' \\ 1 0x 1e - nil if else end range with define block template break "t" len \n é \ud800',
  );
  const text = fc
    .array(fc.tuple(token, fc.constantFrom('', ' ')), { maxLength: 14 })
    .map((parts) => parts.flat().join(''));
  fc.assert(
    fc.property(text, (inside) => void outcome(`{{${inside}}}`)),
    { seed, numRuns: 1500 },
  );
});

test('any function takes any arguments of its types', () => {
  fc.assert(
    fc.property(call, (action) => outcome(`{{ ${action} }}`) !== 'parse'),
    { seed, numRuns: 2500 },
  );
});

test('any well-formed program parses, and ends within the limits', () => {
  const pipeline = fc.oneof(
    call,
    anything,
    oneOf('$x $ .'),
    oneOf('print toJson list len').map((name) => `$x | ${name}`),
  );
  const { body } = fc.letrec((tie) => ({
    body: fc.array(tie('statement'), { maxLength: 3 }).map((parts) => parts.join('')),
    statement: fc.oneof(
      { maxDepth: 3 },
      fc
        .tuple(fc.constantFrom('', '$x = ', '$x := ', 'template "t" '), pipeline)
        .map(([lead, value]) => `{{ ${lead}${value} }} `),
      fc
        .tuple(fc.constantFrom('if', 'with', 'range', 'range $i, $x :='), pipeline, tie('body'), tie('body'))
        .map(
          ([keyword, value, first, second]) =>
            `{{ ${keyword} ${value} -}}${first}{{ else }}${second}{{ end }}`,
        ),
    ),
  }));
  const program = fc
    .tuple(body, body)
    .map(([t, main]) => `{{ define "t" }}{{ $x := . }}${t}{{ end }}{{ $x := 2 }}${main}`);
  fc.assert(
    fc.property(program, (template) => outcome(template) !== 'parse'),
    { seed, numRuns: 300 },
  );
});

test('text without an action is left as it is', () => {
  const text = fc.string({ unit: 'binary' }).filter((value) => !value.includes('{{'));
  fc.assert(
    fc.property(text, (value) => renderSync(value) === value),
    { seed },
  );
});

test('any bytes survive as a string, quoted or encoded', () => {
  const property = fc.property(fc.uint8Array(), (array) => {
    const bytes = Buffer.from(array);
    const text = fromBytes(bytes);
    expect(toBytes(text).equals(bytes)).toBe(true);
    const literal = renderSync('{{ quote . }}', { data: text });
    expect(renderSync(`{{ ${literal} | b32enc | b32dec | b64enc | b64dec | b64enc }}`)).toBe(
      bytes.toString('base64'),
    );
  });
  fc.assert(property, { seed, numRuns: 300 });
});

test('JSON survives conversion, writing and reading', () => {
  const property = fc.property(fc.json({ maxDepth: 3 }), (text) => {
    const value = fromJson(JSON.parse(text));
    expect(JSON.stringify(toJson(value))).toBe(text);
    expect(JSON.parse(renderSync('{{ toJson . | mustFromJson | toPrettyJson }}', { data: value }))).toEqual(
      JSON.parse(text),
    );
  });
  fc.assert(property, { seed, numRuns: 200 });
});

test('a printed float reads back as itself', () => {
  const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
  const property = fc.property(finite, fc.constantFrom('e', 'f', 'g'), (value, style) => {
    expect(Number(formatFloat(value, style))).toBe(value);
    expect(Number(formatFloat(value, 'e', 16))).toBe(value);
  });
  fc.assert(property, { seed, numRuns: 300 });
});

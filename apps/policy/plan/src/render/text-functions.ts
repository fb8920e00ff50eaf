import {
  type Functions,
  type TemplateFunction,
  type Value,
  defineFunction,
  refusedFunction,
  standardFunctions,
} from '@tessera/go-template';

/** Another name for one of Sprig's functions. */
function alias(name: string): TemplateFunction {
  return standardFunctions.get(name) ?? refusedFunction(`${name} is not available`);
}

function toInt(value: Value): bigint {
  if (typeof value === 'bigint') return value;
  if (typeof value === 'number') return Number.isFinite(value) ? BigInt(Math.trunc(value)) : 0n;
  if (typeof value === 'boolean') return value ? 1n : 0n;
  const digits = typeof value === 'string' ? /^([+-]?\d{1,18})(?:\.0*)?$/.exec(value)?.[1] : undefined;
  return BigInt(digits ?? 0);
}

const indent = defineFunction(['int', 'string'], (spaces, text, { budget }) => {
  const lines = text.split('\n');
  budget.visit(lines.length);
  budget.check('stringSize', text.length + lines.length * spaces);
  return lines.join(`\n${' '.repeat(Math.max(spaces, 0))}`).trim();
});

/** The functions that policies add to Sprig's, or change, and that need no cluster. */
export const TEXT_FUNCTIONS: Functions = {
  base64enc: alias('b64enc'),
  base64dec: alias('b64dec'),
  toInt: defineFunction(['any'], toInt),
  toBool: defineFunction(['string'], (text) => /^(1|t|T|true|True|TRUE)$/.test(text)),
  toLiteral: defineFunction(['string'], (text) => {
    if (text.includes('\n'))
      throw new Error('new lines are not allowed in the string passed to the toLiteral function');
    return text;
  }),
  indent,
  autoindent: refusedFunction('it must be the last function of its action, as in {{ … | autoindent }}'),
  toYAML: alias('toYaml'),
  fromYAML: alias('fromYaml'),
  toJSON: alias('toJson'),
  fromJSON: alias('fromJson'),
  toRawJSON: alias('toRawJson'),
  mustToJSON: alias('mustToJson'),
  mustFromJSON: alias('mustFromJson'),
  mustToRawJSON: alias('mustToRawJson'),
  protect: refusedFunction('the protect template function is not enabled in this mode'),
};

/** Functions that fail when they are called: the operator's denylist, and those that read the environment. */
export function deniedFunctions(names: readonly string[]): Functions {
  return Object.fromEntries(
    ['env', 'expandenv', ...names].map((name) => [
      name,
      refusedFunction(`use of denylisted template function: function '${name}' is not allowed`),
    ]),
  );
}

import type { Token } from './lexer';
import { fitsInt64, parseFloat64, parseInteger, quote, unquote } from './literal';
import type { Scope } from './scope';
import { type Command, type Operand, type Pipeline, show, type Variable } from './syntax';
import type { Tokens } from './tokens';

export interface Parsing {
  tokens: Tokens;
  scope: Scope;
  isFunction: (name: string) => boolean;
}

const KEYWORDS = new Set('block break continue define else end if range template with'.split(' '));

const isConstant = ({ kind }: Operand): boolean => kind === 'literal' || kind === 'nil' || kind === 'dot';

/** Reads a pipeline and the `}}` or `)` that ends it. `context` names its place in messages. */
export function parsePipeline(parsing: Parsing, context: string, end: '}}' | ')' = '}}'): Pipeline {
  const { tokens, scope } = parsing;
  const { position } = tokens.peek();
  const { names, operator } = parseDeclaration(tokens, context);
  const commands: Command[] = [];
  while (!tokens.accept(end)) {
    if (tokens.accept('}}')) throw tokens.error('unclosed left paren');
    if (tokens.accept(')')) throw tokens.error('unexpected right paren');
    const command = parseCommand(parsing, context);
    if (commands.push(command) > 1 && isConstant(command.head)) {
      throw tokens.error(`non executable command in pipeline stage ${commands.length}`);
    }
  }
  if (commands.length === 0) throw tokens.error(`missing value for ${context}`);
  const variables = names.map((name) =>
    operator === '=' ? findVariable(parsing, name) : scope.declare(name),
  );
  return { kind: 'pipeline', position, variables, operator, commands };
}

function parseDeclaration(tokens: Tokens, context: string): { names: string[]; operator: ':=' | '=' } {
  if (tokens.peek().kind !== 'variable' || ![':=', '=', ','].includes(tokens.peek(1).text)) {
    return { names: [], operator: ':=' };
  }
  const names = [tokens.next().text];
  while (tokens.accept(',')) {
    if (context !== 'range' || names.length > 1) throw tokens.error(`too many declarations in ${context}`);
    if (tokens.peek().kind !== 'variable') throw tokens.error('range can only initialize variables');
    names.push(tokens.next().text);
  }
  const token = tokens.next();
  if (token.text !== ':=' && token.text !== '=') throw tokens.unexpected(token, context);
  return { names, operator: token.text };
}

function findVariable({ scope, tokens }: Parsing, name: string): Variable {
  const variable = scope.find(name);
  if (!variable) throw tokens.error(`undefined variable ${quote(name)}`);
  return variable;
}

function parseCommand(parsing: Parsing, context: string): Command {
  const { tokens } = parsing;
  const { position } = tokens.peek();
  const head = parseOperand(parsing, context);
  const args: Operand[] = [];
  while (!tokens.accept('|') && !['}}', ')'].includes(tokens.peek().text)) {
    if (!tokens.peek().spaced) throw tokens.unexpected(tokens.next(), 'operand');
    args.push(parseOperand(parsing, 'operand'));
  }
  return { kind: 'command', position, head, args };
}

function parseOperand(parsing: Parsing, context: string): Operand {
  const { tokens } = parsing;
  const term = parseTerm(parsing, context);
  const { position } = tokens.peek();
  const names: string[] = [];
  while (tokens.peek().kind === 'field' && !tokens.peek().spaced) names.push(tokens.next().text.slice(1));
  if (names.length === 0) return term;
  if (isConstant(term)) throw tokens.error(`unexpected . after term ${quote(show(term))}`);
  // Go places a chain at its second element.
  return term.kind === 'fields'
    ? { ...term, position, names: [...term.names, ...names] }
    : { kind: 'fields', position, of: term, names };
}

function parseTerm(parsing: Parsing, context: string): Operand {
  const { tokens } = parsing;
  const token = tokens.next();
  const { kind, text, position } = token;
  if (kind === 'field')
    return { kind: 'fields', position, of: { kind: 'dot', position }, names: [text.slice(1)] };
  if (kind === 'variable') return { kind, position, variable: findVariable(parsing, text) };
  if (kind === 'string') return { kind: 'literal', position, text, value: stringValue(tokens, token) };
  if (kind === 'character') return { kind: 'literal', position, text, value: characterValue(tokens, token) };
  if (kind === 'number') return { kind: 'literal', position, text, value: numberValue(tokens, token) };
  if (text === 'true' || text === 'false') return { kind: 'literal', position, text, value: text === 'true' };
  if (text === 'nil') return { kind: 'nil', position };
  if (text === '.') return { kind: 'dot', position };
  if (text === '(') {
    const pipeline = tokens.nested(() => parsePipeline(parsing, 'parenthesized pipeline', ')'));
    return { kind: 'group', position: pipeline.position, pipeline };
  }
  if (kind !== 'word' || KEYWORDS.has(text)) throw tokens.unexpected(token, context);
  if (!parsing.isFunction(text)) throw tokens.error(`function ${quote(text)} not defined`);
  return { kind: 'function', position, name: text };
}

export function stringValue(tokens: Tokens, { text }: Token): string {
  const value = unquote(text);
  if (value === undefined) throw tokens.error('invalid syntax');
  return value;
}

function characterValue(tokens: Tokens, token: Token): bigint {
  const [character, extra] = stringValue(tokens, token);
  const code = character?.codePointAt(0);
  if (code === undefined || extra) throw tokens.error(`malformed character constant: ${token.text}`);
  return BigInt(code);
}

function numberValue(tokens: Tokens, { text }: Token): bigint | number {
  const integer = parseInteger(text);
  if (integer !== undefined && !fitsInt64(integer)) throw tokens.error(`integer overflow: ${quote(text)}`);
  const value = integer ?? (/[.ep]/i.test(text) ? parseFloat64(text) : undefined);
  if (value !== undefined) return value;
  if (/\di$/.test(text)) throw tokens.error(`complex numbers are not supported: ${quote(text)}`);
  throw tokens.error(`bad number syntax: ${quote(text)}`);
}

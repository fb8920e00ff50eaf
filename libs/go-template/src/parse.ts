import type { Source } from './error';
import type { Limits } from './limits';
import { quote } from './literal';
import { parsePipeline, type Parsing, stringValue } from './parse-pipeline';
import { Scope } from './scope';
import type { Branch, Statement } from './syntax';
import { Tokens } from './tokens';

export type Templates = Map<string, Statement[]>;

interface ParsingFile extends Parsing {
  templates: Templates;
}

/** Statements, and what stopped them. After `else`, the rest of that action is still unread. */
interface Body {
  statements: Statement[];
  stop: 'end' | 'else' | 'EOF';
}

/** The templates that a text defines. The text itself is among them, under the source's name. */
export function parse(source: Source, isFunction: Parsing['isFunction'], limits: Limits): Templates {
  const tokens = new Tokens(source, limits);
  const file: ParsingFile = { tokens, isFunction, scope: new Scope(), templates: new Map() };
  const { statements, stop } = parseStatements(file, true);
  if (stop !== 'EOF') throw tokens.error(`unexpected {{${stop}}}`);
  define(file, source.name, statements);
  return file.templates;
}

function define({ templates, tokens }: ParsingFile, name: string, body: Statement[]): void {
  const isBlank = (statements: Statement[]): boolean =>
    statements.every((statement) => statement.kind === 'text' && statement.text.trim() === '');
  const earlier = templates.get(name);
  if (!earlier || isBlank(earlier)) templates.set(name, body);
  else if (!isBlank(body)) throw tokens.error(`template: multiple definition of template ${quote(name)}`);
}

function parseStatements(file: ParsingFile, topLevel: boolean): Body {
  const { tokens } = file;
  const statements: Statement[] = [];
  for (;;) {
    const { kind, text, position } = tokens.next();
    if (kind === 'end of file') return { statements, stop: 'EOF' };
    if (kind === 'text') {
      statements.push({ kind, text, position });
    } else if (tokens.accept('else')) {
      return { statements, stop: 'else' };
    } else if (tokens.accept('end')) {
      tokens.expect('close', 'end');
      return { statements, stop: 'end' };
    } else if (topLevel && tokens.accept('define')) {
      const name = stringValue(tokens, tokens.expect('string', 'define clause'));
      tokens.expect('close', 'define clause');
      parseDefinition(file, name);
    } else {
      statements.push(parseAction(file));
    }
  }
}

function parseBody(file: ParsingFile): Body {
  const body = file.tokens.nested(() => file.scope.within(() => parseStatements(file, false)));
  if (body.stop === 'EOF') throw file.tokens.error('unexpected EOF');
  return body;
}

function parseLastBody(file: ParsingFile): Statement[] {
  const { statements, stop } = parseBody(file);
  if (stop === 'else') throw file.tokens.error('expected end; found {{else}}');
  return statements;
}

function parseDefinition(file: ParsingFile, name: string): void {
  define(file, name, parseLastBody({ ...file, scope: new Scope() }));
}

function parseElse(file: ParsingFile, { stop }: Body): Statement[] {
  if (stop !== 'else') return [];
  file.tokens.expect('close', 'else');
  return parseLastBody(file);
}

function parseAction(file: ParsingFile): Statement {
  const { tokens, scope } = file;
  const { text: keyword, position } = tokens.peek();
  switch (keyword) {
    case 'if':
    case 'with':
      return scope.within(() => parseConditional(file, keyword, position));
    case 'range':
      return scope.within(() => parseRange(file, position));
    case 'template':
    case 'block':
      return parseTemplateCall(file, keyword);
    case 'break':
    case 'continue':
      tokens.next();
      tokens.expect('close', `{{${keyword}}}`);
      if (scope.loops === 0) throw tokens.error(`{{${keyword}}} outside {{range}}`);
      return { kind: keyword, position };
    default:
      return { kind: 'action', position, pipeline: parsePipeline(file, 'command') };
  }
}

function parseConditional(file: ParsingFile, kind: 'if' | 'with', position: number): Statement {
  const branches: Branch[] = [];
  file.tokens.next();
  for (;;) {
    const pipeline = parsePipeline(file, kind);
    const body = parseBody(file);
    branches.push({ pipeline, body: body.statements });
    if (body.stop === 'else' && file.tokens.accept(kind)) continue;
    return { kind, position, branches, otherwise: parseElse(file, body) };
  }
}

function parseRange(file: ParsingFile, position: number): Statement {
  file.tokens.next();
  const pipeline = parsePipeline(file, 'range');
  file.scope.loops++;
  const body = parseBody(file);
  file.scope.loops--;
  return { kind: 'range', position, pipeline, body: body.statements, otherwise: parseElse(file, body) };
}

function parseTemplateCall(file: ParsingFile, keyword: 'template' | 'block'): Statement {
  const { tokens } = file;
  const context = `${keyword} clause`;
  tokens.next();
  const token = tokens.expect('string', context);
  const name = stringValue(tokens, token);
  const pipeline = keyword === 'template' && tokens.accept('}}') ? undefined : parsePipeline(file, context);
  if (keyword === 'block') parseDefinition(file, name);
  return { kind: 'template', position: token.position, name, pipeline };
}

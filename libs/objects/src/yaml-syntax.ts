// kubectl's parser forgives four things that YAML forbids: lines inside brackets, and inside quotes, that are not
// indented past their key; a comment with no space before it; and JSON objects that follow each other.
import { CST, Composer, type Document, Lexer, type LineCounter, Parser, parseAllDocuments } from 'yaml';

const OPTIONS = { schema: 'failsafe', uniqueKeys: false, prettyErrors: false } as const;

/** Text that kubectl refuses too gets the strict errors, which point near an open quote or bracket. */
export function syntaxTrees(text: string, lineCounter: LineCounter): Document.Parsed[] {
  const isSound = ({ errors }: Document): boolean => errors.length === 0;
  const strict = parseAllDocuments(text, { ...OPTIONS, lineCounter });
  if (strict.every(isSound)) return strict;
  const forgiven = [...new Composer(OPTIONS).compose(forgivingTokens(text))];
  for (const document of forgiven) {
    document.errors = document.errors.filter(({ message }) => !message.startsWith('Comments must be'));
  }
  if (forgiven.every(isSound)) return forgiven;
  for (const { message, pos } of strict.flatMap(({ errors }) => errors.slice(0, 1))) {
    const quote = /^Missing closing (.)quote/.exec(message)?.[1];
    if (quote) pos[0] = text.lastIndexOf(quote, pos[0] - 1);
  }
  return strict;
}

function* forgivingTokens(text: string): Generator<CST.Token> {
  const parser = new Parser();
  const startsAsJson = /^\s*\{/.test(text);
  let previous = '';
  let depth = 0;
  for (const lexeme of forgivingLexer().lex(text)) {
    if (startsAsJson && depth === 0 && previous === '}' && lexeme === '{') {
      yield* parser.end();
      yield* parser.next(CST.DOCUMENT);
    }
    yield* parser.next(lexeme);
    depth += Number(lexeme === '{') - Number(lexeme === '}');
    if (lexeme.trim()) previous = lexeme;
  }
  yield* parser.end();
}

/** The library has no option for this, so it takes these private members. The tests notice if they change. */
interface LexerInternals extends Pick<Lexer, 'lex'> {
  indentNext: number;
  parseFlowCollection: () => Generator<string, unknown>;
  parseQuotedScalar: () => Generator<string, unknown>;
}

function forgivingLexer(): Pick<Lexer, 'lex'> {
  const lexer = new Lexer() as unknown as LexerInternals;
  for (const name of ['parseFlowCollection', 'parseQuotedScalar'] as const) {
    const step = lexer[name].bind(lexer);
    lexer[name] = function* () {
      const { indentNext } = lexer;
      lexer.indentNext = 0;
      const state = yield* step();
      lexer.indentNext = indentNext;
      return state;
    };
  }
  return lexer;
}

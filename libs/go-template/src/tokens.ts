import { parseError, type Source, type TemplateError } from './error';
import { type Token, tokenize } from './lexer';
import { LimitExceeded, type Limits } from './limits';
import { quote } from './literal';

/** The parser's cursor. */
export class Tokens {
  private readonly source: Source;
  private readonly limits: Limits;
  private readonly stream: Generator<Token, void>;
  private readonly ahead: Token[] = [];
  private position = 0;
  private depth = 0;
  private taken = 0;

  constructor(source: Source, limits: Limits) {
    this.source = source;
    this.limits = limits;
    this.stream = tokenize(source);
    if (source.text.length > limits.sourceSize) throw this.error(new LimitExceeded('sourceSize', limits));
  }

  peek(offset = 0): Token {
    for (;;) {
      const token = this.ahead[offset];
      if (token) return token;
      const { value } = this.stream.next();
      this.ahead.push(
        value ?? { kind: 'end of file', text: '', position: this.source.text.length, spaced: false },
      );
    }
  }

  next(): Token {
    const token = this.peek();
    this.ahead.shift();
    this.position = token.position;
    if (++this.taken > this.limits.tokens) throw this.error(new LimitExceeded('tokens', this.limits));
    return token;
  }

  /** Takes the next token if it is this keyword or symbol. */
  accept(text: string): boolean {
    const token = this.peek();
    const matches = token.text === text && token.kind !== 'text';
    if (matches) this.next();
    return matches;
  }

  expect(kind: Token['kind'], context: string): Token {
    const token = this.next();
    if (token.kind !== kind) throw this.unexpected(token, context);
    return token;
  }

  nested<T>(parse: () => T): T {
    if (++this.depth > this.limits.nesting) throw this.error(new LimitExceeded('nesting', this.limits));
    const result = parse();
    this.depth--;
    return result;
  }

  unexpected({ text }: Token, context: string): TemplateError {
    const shown = text.length > 10 ? `${quote(text.slice(0, 10))}...` : quote(text);
    return this.error(`unexpected ${shown} in ${context}`);
  }

  error(problem: string | LimitExceeded): TemplateError {
    return parseError(this.source, this.position, problem);
  }
}

import { parseYaml } from '@tessera/objects';
import { Lexer } from 'yaml';

/** The parser cannot pause, and needs about a second and 100 MiB for this many. A long string is one token. */
const MAX_TOKENS = 300_000;

/** Parses YAML whose size a policy chooses, unless that would hold up every other policy. */
export function parseOutput(text: string): unknown {
  const tokens = new Lexer().lex(text);
  for (let count = 1; !tokens.next().done; count++) {
    if (count > MAX_TOKENS) throw new Error(`exceeded the YAML limit of ${MAX_TOKENS} tokens`);
  }
  return parseYaml(text);
}

const TYPED = /\|\s*(?:toInt|toBool|toLiteral)\b|\bcopy(?:ConfigMap|Secret)Data\b/;
const AUTOINDENT = /(\| *)autoindent(?= *-?\}\})/g;

/** What follows `key:` for a typed value: the action alone, out of its quotes. Undefined for any other value. */
function bareAction(value: string): string | undefined {
  const quoted = value.trimStart().startsWith("'");
  const action = value.trim().slice(Number(quoted)).trimStart();
  const end = action.lastIndexOf('}}') + 2;
  if (!action.startsWith('{{') || !TYPED.test(action.slice(0, end))) return undefined;
  return action.slice(0, end) + (quoted ? action.slice(end).replace("'", '') : action.slice(end));
}

/** Takes typed values out of their quotes or block, so that YAML reads the output as a number, list or map. */
export function unquoteTypedValues(text: string): string {
  const lines: string[] = [];
  for (const line of text.split('\n')) {
    const opener = /:(?:[ \t]+[|>][+-]?)?$/.exec(lines.at(-1)?.trimEnd() ?? '');
    const below = opener ? bareAction(line) : undefined;
    const colon = line.search(/:[ \t]+(?:'[ \t]*)?\{\{/);
    const inline = colon < 0 ? undefined : bareAction(line.slice(colon + 1));
    if (opener && below !== undefined && !isStatement(below)) {
      lines.push(`${lines.pop()?.slice(0, opener.index)}: ${below}`);
    } else lines.push(inline === undefined ? line : `${line.slice(0, colon)}: ${inline}`);
  }
  return lines.join('\n');
}

/** A line such as `{{ if gt (.n | toInt) 1 }}` under a key opens a block, and is not that key's value. */
function isStatement(action: string): boolean {
  return /^\{\{-?\s*(?:if|range|with|\$\w*\s*:?=)/.test(action) && !action.includes('{{', 2);
}

/** `| autoindent` becomes `| indent N`, where N is the run of spaces before the line's first action. */
export function resolveAutoindent(text: string): string {
  const lines = text.split('\n').map((line) => {
    const start = line.indexOf('{{');
    if (start < 0) return line;
    const lead = line.slice(0, start).replace(/["']$/, '');
    return line.replace(AUTOINDENT, `$1indent ${lead.length - lead.trimEnd().length}`);
  });
  return lines.join('\n');
}

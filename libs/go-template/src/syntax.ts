interface Located {
  position: number;
}

/** Each declaration has its own slot in the frame of its template; `$` is slot 0. */
export interface Variable {
  name: string;
  slot: number;
}

export type Operand = Located &
  (
    | { kind: 'literal'; value: string | boolean | bigint | number; text: string }
    | { kind: 'nil' }
    | { kind: 'dot' }
    | { kind: 'function'; name: string }
    | { kind: 'variable'; variable: Variable }
    | { kind: 'group'; pipeline: Pipeline }
    | { kind: 'fields'; of: Operand; names: string[] }
  );

export interface Command extends Located {
  kind: 'command';
  head: Operand;
  args: Operand[];
}

export interface Pipeline extends Located {
  kind: 'pipeline';
  variables: Variable[];
  operator: ':=' | '=';
  commands: Command[];
}

export interface Branch {
  pipeline: Pipeline;
  body: Statement[];
}

export type Statement = Located &
  (
    | { kind: 'text'; text: string }
    | { kind: 'action'; pipeline: Pipeline }
    | { kind: 'if' | 'with'; branches: Branch[]; otherwise: Statement[] }
    | { kind: 'range'; pipeline: Pipeline; body: Statement[]; otherwise: Statement[] }
    | { kind: 'template'; name: string; pipeline: Pipeline | undefined }
    | { kind: 'break' | 'continue' }
  );

export type Node = Operand | Command | Pipeline | Statement;

/** A node as error messages quote it. */
export function show(node: Node): string {
  switch (node.kind) {
    case 'literal':
      return node.text;
    case 'nil':
    case 'text':
      return node.kind;
    case 'dot':
      return '.';
    case 'function':
      return node.name;
    case 'variable':
      return node.variable.name;
    case 'group':
      return `(${show(node.pipeline)})`;
    case 'fields':
      return `${node.of.kind === 'dot' ? '' : show(node.of)}.${node.names.join('.')}`;
    case 'command':
      return [node.head, ...node.args].map(show).join(' ');
    case 'pipeline': {
      const names = node.variables.map(({ name }) => name).join(', ');
      return (names && `${names} ${node.operator} `) + node.commands.map(show).join(' | ');
    }
    case 'action':
      return `{{${show(node.pipeline)}}}`;
    case 'range':
      return `{{range ${show(node.pipeline)}}}`;
    case 'template':
      return `{{template ${JSON.stringify(node.name)}${node.pipeline ? ` ${show(node.pipeline)}` : ''}}}`;
    default:
      return `{{${node.kind}}}`;
  }
}

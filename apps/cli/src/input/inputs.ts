import {
  type Frontend,
  type FrontendEnvironment,
  FrontendEnvironments,
  Frontends,
} from '@tessera/frontend-api';
import { spellerOf } from '@tessera/ingress-config-plan';
import { type KubeObject, type Secret, describe, isRecord } from '@tessera/objects';
import { InputError, type Problem, formatPosition } from '../problem';
import { filesOf, nameOfFile, readDocuments } from './files';
import { RESOURCES, isList, isTemplate, resourceOf, spellKind } from './kinds';
import { type Manifest, type Typed, listIn, typed } from './manifest';
import { type ParameterOptions, parametersOf, splitParameter } from './parameters';
import { checkSchema } from './schema';
import { parameterNames, processTemplate } from './template';

export interface InputOptions extends ParameterOptions {
  filename: string[];
  recursive?: boolean;
  /** For the objects that name none. */
  namespace?: string;
}

/** What the files hold that the three controllers read. */
export interface Inputs {
  frontends: Frontend[];
  environments: FrontendEnvironment[];
  secrets: Secret[];
  namespaces: string[];
  /** The objects that are left out for their errors. */
  invalid: NonNullable<Problem['object']>[];
  problems: Problem[];
  /** Adds file and line to a problem with one of these objects. */
  locate<P extends Pick<Problem, 'object' | 'field'>>(problem: P): P & Pick<Problem, 'file' | 'line'>;
}

/** Reads on past every error, so that `lint` can report them all. */
export async function readInputs(options: InputOptions, { locatesMuch = false } = {}): Promise<Inputs> {
  const reader = new Reader(await parametersOf(options), options.namespace || 'default');
  const files = options.filename.flatMap((path) => filesOf(path, options.recursive ?? false));
  for (const file of new Set(files)) await reader.readFile(file, locatesMuch);
  return reader.finish(options);
}

class Reader {
  private readonly problems: Problem[] = [];
  private readonly invalid: Inputs['invalid'] = [];
  private readonly objects = new Map<string, Manifest<KubeObject>>();
  private readonly declared = new Set<string>();

  constructor(
    private readonly parameters: ReadonlyMap<string, string>,
    private readonly namespace: string,
  ) {}

  async readFile(path: string, locatesMuch: boolean): Promise<void> {
    const file = nameOfFile(path);
    for (const document of await readDocuments(path, locatesMuch).catch((error: unknown) =>
      this.note(error),
    )) {
      this.read({ value: document.value, at: (field = []) => ({ file, line: document.lineOf(field) }) });
    }
  }

  finish({ filename, param = [] }: InputOptions): Inputs {
    const { problems, objects, invalid } = this;
    const all = [...objects.values()].map(({ value }) => value);
    const ofKind = (kind: string): KubeObject[] => all.filter((object) => object.kind === kind);
    if (!problems.some(({ severity }) => severity === 'error')) {
      if (!RESOURCES.some(({ kind }) => ofKind(kind).length > 0)) {
        const cause = `found no Frontend or FrontendEnvironment in ${filename.map(nameOfFile).join(', ')}`;
        problems.push({
          severity: 'error',
          reason: 'NoInput',
          cause,
          fix: 'Subfolders are read only with -R.',
        });
      }
      for (const [name] of param.map(splitParameter).filter(([given]) => !this.declared.has(given))) {
        const meant = spellerOf(this.declared)(name);
        const fix = meant ? `Did you mean ${meant}?` : 'Leave it out.';
        problems.push({
          severity: 'warning',
          reason: 'UnknownParameter',
          cause: `no Template has a parameter ${name}`,
          fix,
        });
      }
    }
    return {
      frontends: ofKind(Frontends.kind),
      environments: ofKind(FrontendEnvironments.kind),
      secrets: ofKind('Secret'),
      namespaces: ofKind('Namespace').map(({ metadata }) => metadata.name),
      invalid,
      problems,
      locate(problem) {
        const { object, field } = problem;
        return {
          ...problem,
          ...(object && objects.get(describe({ kind: object.kind, metadata: object }))?.at(field)),
        };
      },
    };
  }

  private note(error: unknown): never[] {
    if (!(error instanceof InputError)) throw error;
    this.problems.push({ severity: 'error', ...error.problem });
    return [];
  }

  private read(untyped: Manifest<unknown>): void {
    try {
      const manifest = typed(untyped);
      const { apiVersion, kind } = manifest.value;
      if (isTemplate(manifest)) this.readTemplate(manifest);
      else if (isList(manifest.value)) {
        for (const item of listIn(manifest, 'items')) this.read(item);
      } else if (apiVersion === 'v1' && ['Secret', 'Namespace'].includes(kind)) this.readCore(manifest);
      else this.readResource(manifest);
    } catch (error) {
      this.note(error);
    }
  }

  /** A Template of other things, such as the app's backend, needs none of its parameters. */
  private readTemplate(template: Manifest<Typed>): void {
    for (const name of parameterNames(template)) this.declared.add(name);
    const concernsUs = ({ value }: Manifest<unknown>): boolean =>
      !isRecord(value) ||
      typeof value.kind !== 'string' ||
      value.kind === 'List' ||
      Boolean(spellKind(value.kind));
    if (!listIn(template, 'objects').some(concernsUs)) return;
    const objects = processTemplate(template, this.parameters, (problem) => this.problems.push(problem));
    for (const object of objects) this.read(object);
  }

  private readCore(manifest: Manifest<Typed>): void {
    const { apiVersion, kind, metadata, data, stringData } = manifest.value;
    if (!isRecord(metadata) || typeof metadata.name !== 'string') return;
    const textsOf = (map: unknown): [string, string][] =>
      Object.entries(isRecord(map) ? map : {}).map(([key, value]) => [key, String(value)]);
    const encoded = textsOf(stringData).map(
      ([key, text]) => [key, Buffer.from(text).toString('base64')] as const,
    );
    const namespace = (typeof metadata.namespace === 'string' && metadata.namespace) || this.namespace;
    const value: Secret = {
      apiVersion,
      kind,
      metadata: { name: metadata.name, namespace },
      data: Object.fromEntries([...textsOf(data), ...encoded]),
    };
    this.objects.set(describe(value), { ...manifest, value });
  }

  private readResource(manifest: Manifest<Typed>): void {
    const resource = resourceOf(manifest);
    if (!resource) return;
    const { namespace: named, ...given } = isRecord(manifest.value.metadata) ? manifest.value.metadata : {};
    const namespace = resource.namespaced ? ((named || this.namespace) as string) : undefined;
    const metadata = { ...given, ...(namespace && { namespace }) };
    const object =
      typeof given.name === 'string' ? { kind: resource.kind, namespace, name: given.name } : undefined;

    const { stored, problems } = checkSchema(resource, { ...manifest.value, metadata });
    for (const problem of problems) this.problems.push({ ...problem, object, ...manifest.at(problem.field) });
    if (!stored) return void (object && this.invalid.push(object));

    const value = stored as KubeObject;
    const earlier = this.objects.get(describe(value));
    if (earlier) {
      const cause = `takes the place of the one at ${formatPosition(earlier.at())}`;
      this.problems.push({
        severity: 'warning',
        reason: 'DuplicateObject',
        object,
        ...manifest.at(),
        cause,
        fix: 'Remove or rename one.',
      });
    }
    this.objects.set(describe(value), { ...manifest, value });
  }
}

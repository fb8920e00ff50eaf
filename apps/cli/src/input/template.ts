// OpenShift Templates, processed as `oc process` does.
import { isRecord } from '@tessera/objects';
import { InputError, type Path, type Problem } from '../problem';
import { type Manifest, listIn, partOf } from './manifest';

const AS_TEXT = /\$\{(\w+)\}/g;
const AS_JSON = /^\$\{\{(\w+)\}\}$/;
/** A short file can repeat a long value many times. */
const MAX_EXPANSION = 16 * 1024 * 1024;

export function parameterNames(template: Manifest): string[] {
  return listIn(template, 'parameters').flatMap(({ value }) => (isRecord(value) ? String(value.name) : []));
}

/** The Template's objects. A value goes into the parsed document, so it can never add or end a field. */
export function processTemplate(
  template: Manifest,
  given: ReadonlyMap<string, string>,
  report: (problem: Problem) => void,
): Manifest<unknown>[] {
  const values = valuesOf(template, given);
  let expansion = 0;

  function lookUp(name: string, path: Path): string | undefined {
    const value = values.get(name);
    if (value === undefined) {
      report({
        severity: 'warning',
        reason: 'UndeclaredParameter',
        ...template.at(path),
        cause: `the Template declares no parameter ${name}, so the reference stays as it is`,
        fix: 'Add it to `parameters`.',
      });
    } else if ((expansion += value.length) > MAX_EXPANSION) {
      const cause = 'parameters expand to more than 16 MiB';
      throw new InputError({ reason: 'InvalidParameter', ...template.at(path), cause });
    }
    return value;
  }
  const fillText = (text: string, path: Path): string =>
    text.replace(AS_TEXT, (reference, name: string) => lookUp(name, path) ?? reference);

  const path: PropertyKey[] = [];
  function fillAt(key: PropertyKey, value: unknown): unknown {
    path.push(key);
    const filled = fill(value);
    path.pop();
    return filled;
  }
  function fill(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item, index) => fillAt(index, item));
    if (isRecord(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [fillText(key, path), fillAt(key, item)]),
      );
    }
    if (typeof value !== 'string' || !value.includes('${')) return value;
    const name = AS_JSON.exec(value)?.[1];
    return name ? jsonOrText(lookUp(name, path) ?? value) : fillText(value, path);
  }

  const labels = fillAt('labels', template.value.labels);
  const originals = listIn(template, 'objects');
  const objects = originals.map(({ value }) => withoutFixedNamespace(value));
  return (fillAt('objects', objects) as unknown[]).map((object, index) =>
    partOf(template, ['objects', index], withLabels(object, labels)),
  );
}

function valuesOf(template: Manifest, given: ReadonlyMap<string, string>): Map<string, string> {
  const values = new Map<string, string>();
  const missing: { name: string; parameter: Manifest<unknown> }[] = [];
  for (const parameter of listIn(template, 'parameters')) {
    const { name, value, required, generate } = isRecord(parameter.value) ? parameter.value : {};
    const invalid = (field: string, cause: string, fix: string): Error =>
      new InputError({ reason: 'InvalidParameter', ...parameter.at([field]), cause, fix });
    if (typeof name !== 'string') throw invalid('name', 'this parameter has no name', 'Add `name`.');
    const chosen = given.get(name) ?? value ?? '';
    // YAML has already turned 1.10 into 1.1, and `no` into false.
    if (typeof chosen !== 'string') throw invalid('value', `the value of ${name} is not text`, 'Quote it.');
    // OpenShift draws a generated value at random, so no preview can know it.
    const text = chosen || (generate && !given.has(name) ? 'generated' : '');
    if (required && !text) missing.push({ name, parameter });
    values.set(name, text);
  }
  if (!missing[0]) return values;
  const names = missing.map(({ name }) => name);
  throw new InputError({
    reason: 'MissingParameter',
    ...missing[0].parameter.at(),
    cause: `no value for the required parameter${names.length > 1 ? 's' : ''} ${names.join(', ')}`,
    fix: `Pass ${names.map((name) => `-p ${name}=VALUE`).join(' ')}.`,
  });
}

function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** OpenShift keeps an object's namespace only if it comes from a parameter. */
function withoutFixedNamespace(object: unknown): unknown {
  if (!isRecord(object) || !isRecord(object.metadata)) return object;
  const { namespace, ...metadata } = object.metadata;
  return typeof namespace === 'string' && !namespace.includes('${') ? { ...object, metadata } : object;
}

function withLabels(object: unknown, labels: unknown): unknown {
  if (!isRecord(labels) || !isRecord(object) || !isRecord(object.metadata)) return object;
  const own = isRecord(object.metadata.labels) ? object.metadata.labels : {};
  return { ...object, metadata: { ...object.metadata, labels: { ...own, ...labels } } };
}

import { createReadStream, existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { type YamlDocument, YamlError, parseYamlDocuments } from '@tessera/objects';
import { InputError } from '../problem';

const STDIN = '-';
const MAX_FILE_BYTES = 16 * 1024 * 1024;
const EXTENSIONS = /\.(json|ya?ml)$/;

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'no such file or folder',
  EISDIR: 'this is a folder',
  EACCES: 'permission denied',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'this is not UTF-8 text; save it as UTF-8',
};

export const nameOfFile = (path: string): string => (path === STDIN ? 'standard input' : path);

export function isFolder(path: string): boolean {
  return path !== STDIN && existsSync(path) && statSync(path).isDirectory();
}

/** The files that one `-f` stands for, in kubectl's order. As there, a link to a folder is not followed. */
export function filesOf(path: string, recursive: boolean): string[] {
  if (!isFolder(path)) return [path];
  return readdirSync(path, { withFileTypes: true })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      if (entry.isDirectory()) return recursive ? filesOf(join(path, entry.name), true) : [];
      return EXTENSIONS.test(entry.name) ? [join(path, entry.name)] : [];
    });
}

export async function readText(path: string): Promise<string> {
  try {
    if (path === '') throw new Error('a file name is empty');
    if (/^https?:\/\//.test(path)) throw new Error('URLs are not read; pipe its content to `-f -`');
    return new TextDecoder('utf-8', { fatal: true }).decode(await bytesOf(path));
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new InputError({
      reason: 'UnreadableFile',
      file: nameOfFile(path),
      cause: CAUSES[code] ?? message,
    });
  }
}

/** `locatesMuch` is for a caller that may ask for lines in every file. */
export async function readDocuments(path: string, locatesMuch = false): Promise<YamlDocument[]> {
  const text = await readText(path);
  try {
    return locatesMuch ? parseYamlDocuments(text) : valuesIn(text);
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    throw new InputError({
      reason: 'BadYaml',
      file: nameOfFile(path),
      line: error.line,
      ...(error.field?.length && { field: error.field }),
      cause: error.reason,
    });
  }
}

/** A document's syntax tree is many times its size, so it is dropped, and made again if a line is asked for. */
function valuesIn(text: string): YamlDocument[] {
  let located: YamlDocument[] | undefined;
  return parseYamlDocuments(text).map(({ value }, index) => ({
    value,
    lineOf: (path) => (located ??= parseYamlDocuments(text))[index]?.lineOf(path) ?? 1,
  }));
}

async function bytesOf(path: string): Promise<Buffer> {
  if (path === STDIN) return drain(process.stdin);
  const stats = statSync(path);
  return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path) : drain(createReadStream(path));
}

/** A pipe has no size to ask for, and may never end. */
async function drain(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw new Error('it is over the limit of 16 MiB; split it');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

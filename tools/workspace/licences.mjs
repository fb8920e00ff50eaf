// A bundle is copied about alone, into images too, so it carries the licences of what it contains.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './install.mjs';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice)/i;

/** Each licence or notice of the package in `folder`, as [name, text]. */
function licencesIn(folder) {
  const read = (file) => readFileSync(join(root, folder, file), 'utf8');
  const { name, version } = JSON.parse(read('package.json'));
  const files = readdirSync(join(root, folder)).filter((file) => LICENCE_FILE.test(file));
  if (files.length === 0) throw new Error(`${name} has no licence file, so it cannot be bundled`);
  // Tessera's own version is left out: a release would otherwise change bundles whose code is the same.
  return files.map((file) => [folder === '.' ? name : `${name} ${version}`, read(file)]);
}

/** A comment for the end of a bundle of these files. V8 keeps it in memory, so equal texts appear once. */
export function licenceComment(files, chunks) {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const groups = new Map();
  for (const [name, text] of ['.', ...[...folders].sort()].flatMap(licencesIn)) {
    const words = text.trim().split(/\s+/).join(' ');
    if (!groups.has(words)) groups.set(words, { text, names: [] });
    groups.get(words).names.push(name);
  }
  const sections = [...groups.values()].map(
    ({ names, text }) => `== ${names.join(', ')} ==\n\n${text.trim()}`,
  );
  const lines = [`Licences of the software in this file${chunks ? ` and in ${chunks}` : ''}`, ...sections]
    .join('\n\n')
    .split(/\r\n|[\n\r\u2028\u2029]/);
  return lines.map((line) => `${`// ${line.trim()}`.trimEnd()}\n`).join('');
}

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { APPS } from './apps';
import { GENERATED_FOLDERS, generatedFiles } from './files';

// This runs as dist/generate.mjs.
const inWorkspace = (path: string): URL => new URL(`../${path}`, import.meta.url);

const files = generatedFiles(APPS);
for (const folder of GENERATED_FOLDERS) {
  rmSync(inWorkspace(folder), { recursive: true, force: true });
  mkdirSync(inWorkspace(folder), { recursive: true });
}
for (const [path, content] of files) writeFileSync(inWorkspace(path), content);

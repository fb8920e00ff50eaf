// What frontend-operator leaves behind when Tessera takes over.
import type { Job } from '@tessera/objects';

/** One holds Akamai's credentials in plain text, and the other is empty. Each goes once no Job mounts it. */
export const upstreamConfigMaps = ['akamai-edgerc', 'pushcache'] as const;

/** frontend-operator runs both programs through a shell, with the S3 keys in the command. */
export function hasUpstreamForm(job: Job): boolean {
  return job.spec.template.spec?.containers.some(({ command }) => command?.[0] === '/bin/bash') ?? false;
}

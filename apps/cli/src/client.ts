import { Client, type ConnectionOptions, loadConnection } from '@tessera/kube';
import { parseDurationMs } from '@tessera/objects';

export async function clientFor(flags: ConnectionOptions & { requestTimeout?: string }): Promise<Client> {
  const { requestTimeout = '0', ...options } = flags;
  const timeoutMs = parseDurationMs(/^\d+$/.test(requestTimeout) ? `${requestTimeout}s` : requestTimeout);
  if (timeoutMs === undefined || timeoutMs < 0 || timeoutMs > 86_400_000)
    throw new Error('--request-timeout must be a duration of up to 24h, such as 30s');
  return new Client(await loadConnection(options), {
    userAgent: 'kubectl-tessera',
    timeoutMs: timeoutMs || undefined,
  });
}

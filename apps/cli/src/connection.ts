import type { Client, ConnectionOptions } from '@tessera/kube';
import type { Command } from 'commander';

/** kubectl's own flags. They are declared on the program, so every command takes them. */
export function addConnectionFlags(program: Command): void {
  program
    .option('--kubeconfig <file>', 'the kubeconfig to use (default: $KUBECONFIG, then ~/.kube/config)')
    .option('--context <name>', 'the kubeconfig context to use');
}

/** A client for the cluster that the flags choose. `client.connection.namespace` is the context's namespace. */
export async function connect(command: Command): Promise<Client> {
  const { kubeconfig, context } = command.optsWithGlobals<ConnectionOptions>();
  const { Client, loadConnection } = await import('@tessera/kube');
  return new Client(await loadConnection({ kubeconfig, context }), { userAgent: 'kubectl-tessera' });
}

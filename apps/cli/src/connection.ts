import type { Client } from '@tessera/kube';
import type { Command } from 'commander';

/** kubectl's own flags. They are declared on the program, so every command takes them. */
export function addConnectionFlags(program: Command): void {
  program
    .option('--kubeconfig <file>', 'the kubeconfig to use (default: $KUBECONFIG, then ~/.kube/config)')
    .option('--context <name>', 'the kubeconfig context to use')
    .option('--cluster <name>', 'the kubeconfig cluster to use')
    .option('--user <name>', 'the kubeconfig user to use')
    .option('-s, --server <url>', "the API server's address")
    .option('--tls-server-name <name>', "the name to expect in the server's certificate")
    .option('--certificate-authority <file>', "the CA of the server's certificate")
    .option('--insecure-skip-tls-verify', "do not check the server's certificate")
    .option('--client-certificate <file>', 'a certificate to authenticate with')
    .option('--client-key <file>', 'the key of that certificate')
    .option('--token <token>', 'a bearer token to authenticate with')
    .option('--as <user>', 'a user to impersonate')
    .option('--as-group <group>', 'a group to impersonate; may be repeated', (group, earlier?: string[]) => [
      ...(earlier ?? []),
      group,
    ])
    .option('--as-uid <uid>', 'a UID to impersonate')
    .option('--request-timeout <duration>', 'how long to wait for one request (default: 30s)');
}

/** A client for the cluster that the flags choose. `client.connection.namespace` is the context's namespace. */
export async function connect(command: Command): Promise<Client> {
  let program = command;
  while (program.parent) program = program.parent;
  // Loaded late, so that offline commands start without the Kubernetes client.
  const { clientFor } = await import('./client');
  return clientFor(program.opts());
}

import { type Command, InvalidArgumentError } from 'commander';
import { connect } from '../connection';
import type { UninstallOptions } from './trigger-uninstall';

const MIN_TIMEOUT_SECONDS = 30;

function timeoutSeconds(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= MIN_TIMEOUT_SECONDS) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number, at least ${MIN_TIMEOUT_SECONDS}.`);
}

export function addPolicyCommands(program: Command): void {
  const policy = program.command('policy').description('Work with ConfigurationPolicies');

  policy
    .command('trigger-uninstall')
    .description('Make the controller release every policy without pruning, and wait until it has')
    .option('--deployment-name <name>', "the controller's Deployment")
    .option('--deployment-namespace <namespace>', "the namespace of the controller's Deployment")
    .requiredOption('--policy-namespace <namespace>', 'the namespace that holds the policies')
    .option('--additional-namespace <namespace>', 'a second namespace that holds policies')
    .option('--timeout-seconds <seconds>', 'how long to wait', timeoutSeconds, 300)
    .action(async (options: UninstallOptions, command: Command) => {
      const { triggerUninstall } = await import('./trigger-uninstall');
      await triggerUninstall(await connect(command), options);
    });
}

import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, hasCode, pathOf } from '@tessera/kube';
import { Deployments, type Kind, type ObjectName, keyOf, timestamp } from '@tessera/objects';
import { ConfigurationPolicies, UNINSTALLING } from '@tessera/policy-plan';

export interface UninstallOptions {
  deploymentName?: string;
  deploymentNamespace?: string;
  policyNamespace: string;
  additionalNamespace?: string;
  timeoutSeconds: number;
}

const POLL_MS = 5000;

/** Where the Open Cluster Management add-on runs the controller, and where Tessera's chart does. */
const USUAL_DEPLOYMENTS = [
  { namespace: 'open-cluster-management-agent-addon', name: 'config-policy-controller' },
  { namespace: 'tessera-system', name: 'tessera-policy' },
];

/** False if the object is not there. */
async function annotate(client: Client, kind: Kind, name: ObjectName): Promise<boolean> {
  try {
    await client.request({
      method: 'PATCH',
      path: pathOf(kind, name),
      contentType: 'application/merge-patch+json',
      body: { metadata: { annotations: { [UNINSTALLING]: timestamp(new Date()) } } },
    });
    return true;
  } catch (error) {
    if (hasCode(error, 404)) return false;
    throw error;
  }
}

async function annotateDeployment(client: Client, options: UninstallOptions): Promise<ObjectName> {
  const candidates = USUAL_DEPLOYMENTS.map(({ namespace, name }) => ({
    namespace: options.deploymentNamespace ?? namespace,
    name: options.deploymentName ?? name,
  }));
  for (const name of candidates) if (await annotate(client, Deployments, name)) return name;
  const tried = [...new Set(candidates.map(keyOf))].join(' or ');
  throw new Error(`there is no Deployment ${tried}: pass --deployment-name and --deployment-namespace`);
}

async function policiesWithFinalizers(client: Client, namespace: string): Promise<ObjectName[]> {
  try {
    const { items } = await client.list({ kind: ConfigurationPolicies, namespace, metadataOnly: true });
    return items.map(({ metadata }) => metadata).filter(({ finalizers }) => finalizers?.length);
  } catch (error) {
    if (hasCode(error, 404)) return [];
    throw error;
  }
}

export async function triggerUninstall(client: Client, options: UninstallOptions): Promise<void> {
  const deadline = Date.now() + options.timeoutSeconds * 1000;
  console.log(`Deployment ${keyOf(await annotateDeployment(client, options))} is in uninstall mode`);
  const namespaces = new Set([options.policyNamespace, options.additionalNamespace ?? []].flat());
  for (;;) {
    const lists = await Promise.all([...namespaces].map((name) => policiesWithFinalizers(client, name)));
    const waiting = lists.flat();
    if (waiting.length === 0) return console.log('No policy has a finalizer: the controller can be removed');
    if (Date.now() >= deadline) {
      const names = waiting.map(keyOf).join(', ');
      throw new Error(`after ${options.timeoutSeconds} s these policies still have finalizers: ${names}`);
    }
    console.log(`Policies that still have finalizers: ${waiting.length}`);
    for (const name of waiting) await annotate(client, ConfigurationPolicies, name);
    await sleep(POLL_MS);
  }
}

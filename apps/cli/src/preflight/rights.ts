// Whether this user could install the chart.
import type { V1PolicyRule } from '@kubernetes/client-node';
import { type Access, type Client, isAllowed } from '@tessera/kube';
import { resourceName } from '@tessera/objects';
import type { Finding } from './finding';

const RBAC = 'rbac.authorization.k8s.io';
const CLUSTER_WIDE: V1PolicyRule[] = [
  {
    apiGroups: ['apiextensions.k8s.io'],
    resources: ['customresourcedefinitions'],
    verbs: ['create', 'patch'],
  },
  { apiGroups: [RBAC], resources: ['clusterroles', 'clusterrolebindings'], verbs: ['create', 'patch'] },
];
const AT_HOME: V1PolicyRule[] = [
  {
    apiGroups: [''],
    resources: ['configmaps', 'secrets', 'serviceaccounts', 'services'],
    verbs: ['create', 'patch'],
  },
  { apiGroups: ['apps'], resources: ['deployments', 'statefulsets'], verbs: ['create', 'patch'] },
  { apiGroups: [RBAC], resources: ['roles', 'rolebindings'], verbs: ['create', 'patch'] },
];
const ADMISSION: V1PolicyRule = {
  apiGroups: ['admissionregistration.k8s.io'],
  resources: [
    'validatingwebhookconfigurations',
    'validatingadmissionpolicies',
    'validatingadmissionpolicybindings',
  ],
  verbs: ['create', 'patch'],
};
/** Without these, Kubernetes lets a user grant only the rights that they hold. */
const GRANTING: V1PolicyRule = {
  apiGroups: [RBAC],
  resources: ['clusterroles'],
  verbs: ['escalate', 'bind'],
};

export async function checkRights(
  client: Client,
  { controllers, rules }: { controllers: string[]; rules: V1PolicyRule[] },
  namespace: string,
): Promise<Finding[]> {
  const lacking = async (wanted: V1PolicyRule[], where?: string): Promise<Access[]> => {
    const missing: Access[] = [];
    for (const rule of wanted) {
      const rights = rightsOf(rule, where);
      const allowed = await Promise.all(rights.map((right) => isAllowed(client, right)));
      missing.push(...rights.filter((_, at) => !allowed[at]));
    }
    return missing;
  };
  if (await isAllowed(client, { verb: '*', group: '*', resource: '*' })) return [];

  const admission = controllers.includes('namespaces') ? [ADMISSION] : [];
  const toInstall = [
    ...(await lacking([...CLUSTER_WIDE, ...admission])),
    ...(await lacking(AT_HOME, namespace)),
  ];
  const toGrant = (await lacking([GRANTING])).length > 0 ? await lacking(rules) : [];
  const causes = [
    toInstall.length > 0 && `to install the chart, you need to ${describeRights(toInstall)}`,
    toGrant.length > 0 &&
      `to give the controllers their roles, you need to escalate and bind clusterroles, or else to ${describeRights(toGrant)}`,
  ];
  return causes.flatMap((cause) => (cause ? { severity: 'error', reason: 'MissingRight', cause } : []));
}

function rightsOf({ apiGroups = [], resources = [], verbs }: V1PolicyRule, namespace?: string): Access[] {
  return apiGroups.flatMap((group) =>
    resources.flatMap((resource) => verbs.map((verb) => ({ verb, group, resource, namespace }))),
  );
}

function describeRights(rights: Access[]): string {
  const verbs = new Map<string, Set<string>>();
  for (const { verb, group, resource, namespace } of rights) {
    const what = `${resourceName({ group, plural: resource })}${namespace ? ` in ${namespace}` : ''}`;
    verbs.set(what, (verbs.get(what) ?? new Set<string>()).add(verb));
  }
  return [...verbs].map(([what, each]) => `${[...each].join(', ')} ${what}`).join('; ');
}

import { defineKind } from '@tessera/objects';

export const ConfigurationPolicies = defineKind(
  'policy.open-cluster-management.io/v1',
  'ConfigurationPolicy',
  'configurationpolicies',
);

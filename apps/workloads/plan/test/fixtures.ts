import { FrontendEnvironments, Frontends } from '@tessera/frontend-api';
import { typeOf } from '@tessera/objects';

export function frontend(spec = {}, metadata = {}, status = undefined) {
  return {
    ...typeOf(Frontends),
    metadata: { name: 'cart', namespace: 'shop', uid: 'cart-uid', generation: 2, ...metadata },
    spec: {
      envName: 'stage',
      title: '',
      deploymentRepo: '',
      frontend: { paths: [] },
      image: 'cart:1',
      ...spec,
    },
    status,
  };
}

export function environment(spec = {}, namespaces = ['shop']) {
  return {
    ...typeOf(FrontendEnvironments),
    metadata: { name: 'stage', uid: 'stage-uid' },
    spec: { sso: 'https://sso.example.test', ...spec },
    status: { config: { hash: 'new', bytes: 1, frontends: 1, namespaces } },
  };
}

export const stepFor = (kind, { steps }) => steps.find((step) => step.kind.kind === kind);
export const actions = ({ steps }) => steps?.map(({ action, kind }) => `${action} ${kind.kind}`);

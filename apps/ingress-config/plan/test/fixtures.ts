import { formatRemark, planConfig } from '../src';

export function environment(spec = {}, metadata = {}) {
  return {
    apiVersion: 'cloud.redhat.com/v1alpha1',
    kind: 'FrontendEnvironment',
    metadata: { name: 'stage', uid: 'stage-uid', ...metadata },
    spec: { sso: 'https://sso.example.test', bundles: [{ id: 'main', title: 'Main' }], ...spec },
  };
}

/** `day` says how new it is. */
export function frontend(name, spec = {}, { day = 1, ...metadata } = {}) {
  const creationTimestamp = `2025-01-${String(day).padStart(2, '0')}T00:00:00Z`;
  return {
    apiVersion: 'cloud.redhat.com/v1alpha1',
    kind: 'Frontend',
    metadata: { name, namespace: 'apps', uid: `${name}-uid`, creationTimestamp, ...metadata },
    spec: {
      envName: 'stage',
      title: name,
      deploymentRepo: 'https://git.example.test',
      frontend: { paths: [] },
      feoConfigEnabled: true,
      ...spec,
    },
  };
}

export const link = (title, more = {}) => ({ title, href: `/${title}`, ...more });
export const ref = (frontendName, segmentId) => ({ segmentRef: { frontendName, segmentId } });
export const placed = (navItems, more = {}) => ({
  segmentId: 'menu',
  bundleId: 'main',
  position: 1,
  navItems,
  ...more,
});
export const offered = (segmentId, navItems) => ({ segmentId, navItems });
export const searchEntry = (id, more = {}) => ({ id, href: '/h', title: 't', description: 'd', ...more });
export const tile = (id, more = {}) => ({
  section: 'tools',
  group: 'build',
  ...searchEntry(id),
  icon: 'i',
  ...more,
});
export const widget = (scope, more = {}) => ({
  scope,
  module: './W',
  defaults: { w: 1, h: 2 },
  config: { title: 'W' },
  ...more,
});
export const categories = [{ id: 'tools', title: 'Tools', groups: [{ id: 'build', title: 'Build' }] }];

/** The plan, with its parts within easy reach. Remarks are listed by the key of their Frontend. */
export function planned(frontends, spec = {}) {
  const plan = planConfig(environment(spec), frontends);
  const files = Object.assign({}, ...Object.values(plan.documents?.data ?? {}));
  const remarks = (kind, show) =>
    Object.fromEntries(
      plan.members
        .filter((member) => member[kind].length > 0)
        .map(({ frontend: { metadata }, [kind]: list }) => [
          `${metadata.namespace}/${metadata.name}`,
          list.map(show),
        ]),
    );
  return {
    ...plan,
    files,
    parsed: (name) => JSON.parse(files[name] ?? '[]'),
    menu: JSON.parse(files['bundles.json'] ?? '[]')[0]?.navItems,
    faults: remarks('faults', ({ reason }) => reason),
    faultTexts: remarks('faults', formatRemark),
    notices: remarks('notices', formatRemark),
  };
}

import { FrontendEnvironments, mainConfigMapName } from '@tessera/frontend-api';
import { ConfigMaps } from '@tessera/objects';
import { range } from '../load';
import { type App, REAL_SIZE, apps, environment } from '../manifests';
import { PLATFORM, Platform } from '../platform';
import { type Figures, type Scenario, scaled, under } from '../scenario';
import { median } from '../statistics';
import { Testbed, seen } from '../testbed';

async function measureEdits(platform: Platform, app: App): Promise<Figures> {
  const { bed } = platform;
  const site = environment(app.environment);
  const name = { namespace: app.environment, name: mainConfigMapName(site) };
  const documents = await bed.watch({ kind: ConfigMaps, ...name });
  const published = (label: string): boolean =>
    Object.values(documents.get(name)?.data ?? {}).some((document) => document.includes(label));
  const [ms, requests]: [number[], number[]] = [[], []];
  for (const index of range(scaled(bed.options, 8))) {
    const label = `${app.name} renamed ${index}`;
    const since = bed.cluster.audit.mark();
    const sent = performance.now();
    const stored = await platform.apply({ ...app, label });
    ms.push((await seen(documents, 'the new menu', () => published(label))) - sent);
    await platform.untilReady(stored);
    await bed.settle();
    requests.push(bed.count(since).requests);
  }
  documents.stop();
  const config = (await bed.cluster.client().get(FrontendEnvironments, site.metadata))?.status?.config;
  return {
    frontends: config?.frontends ?? NaN,
    configBytesEach: (config?.bytes ?? NaN) / (config?.frontends ?? NaN),
    medianMs: median(ms),
    slowestMs: Math.max(...ms),
    requestsEach: median(requests),
  };
}

export const navigation: Scenario = {
  name: 'navigation',
  summary: 'a menu item renamed among 30 real-sized Frontends, and among 300',
  runs: 3,
  run: (options) =>
    Testbed.use(options, PLATFORM, async (bed) => {
      const platform = await Platform.on(bed);
      const members = apps(scaled(options, 300, 6), 1, REAL_SIZE);
      const few = scaled(options, 30, 3);
      await platform.populate(members.slice(0, few));
      const amongFew = await measureEdits(platform, members[1] as App);
      await platform.populate(members.slice(few));
      const amongMany = await measureEdits(platform, members[2] as App);
      return { ...under('few', amongFew), ...under('many', amongMany) };
    }),
};

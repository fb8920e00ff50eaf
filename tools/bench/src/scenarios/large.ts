import { apps } from '../manifests';
import { PLATFORM, Platform } from '../platform';
import { type Scenario, scaled } from '../scenario';
import { Testbed } from '../testbed';

export const large: Scenario = {
  name: 'large',
  summary: '20,000 new Frontends in 200 environments, with 4 replicas of each controller',
  runs: 1,
  run: (options) =>
    Testbed.use(options, { ...PLATFORM, replicas: 4 }, async (bed) => {
      const platform = await Platform.on(bed);
      const figures = await platform.populate(apps(scaled(options, 20_000, 4), scaled(options, 200, 2)));
      return { ...figures, deaths: bed.deaths };
    }),
};

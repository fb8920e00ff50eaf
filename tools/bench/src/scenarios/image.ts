import { ImageChanges } from '../image-changes';
import { apps } from '../manifests';
import { PLATFORM, Platform } from '../platform';
import { type Scenario, scaled } from '../scenario';
import { Testbed } from '../testbed';

export const image: Scenario = {
  name: 'image',
  summary: 'image changes among 100 Frontends',
  runs: 3,
  run: (options) =>
    Testbed.use(options, PLATFORM, async (bed) => {
      const members = apps(scaled(options, 100, 2));
      const platform = await Platform.on(bed);
      await platform.populate(members);
      const changes = await ImageChanges.among(platform, members);
      return { frontends: members.length, ...(await changes.measure()) };
    }),
};

import { inParallel, range } from '../load';
import { type Scenario, scaled, under } from '../scenario';
import { ROOT, RoleBindings, childOf, roleBinding } from '../tenancy';
import { Testbed, seen } from '../testbed';

export const fanOut: Scenario = {
  name: 'fan-out',
  summary: '5 RoleBindings propagated to 200 namespaces, and a plain client that creates as many',
  runs: 5,
  run: (options) =>
    Testbed.use(options, { controllers: ['namespaces'], nats: true }, async (bed) => {
      const { admin } = bed.cluster;
      const controller = bed.cluster.controller('namespaces');
      const indexes = range(scaled(options, 200));
      const names = range(5).map((index) => `team-${index}`);
      await bed.namespace('root', ROOT);
      await bed.settle();
      await inParallel(indexes, async (index) => {
        await bed.namespace(`child-${index}`, childOf('root'));
        await bed.namespace(`plain-${index}`);
      });
      const bindings = await bed.watch({ kind: RoleBindings, metadataOnly: true });
      let added = 0;
      bindings.onChange((before) => void (added += before ? 0 : 1));
      const untilAdded = (count: number) => seen(bindings, 'every RoleBinding', () => added === count);

      const plain = indexes.flatMap((index) => names.map((name) => roleBinding(`plain-${index}`, name)));
      await bed.settle();
      controller.pause();
      const floor = await bed.timed(async () => {
        await inParallel(plain, (binding) => admin.create(binding));
        await untilAdded(plain.length);
      });
      controller.resume();

      const since = await bed.settle();
      const times = await bed.timed(async () => {
        await inParallel(names, (name) => admin.create(roleBinding('root', name)));
        await untilAdded(2 * plain.length + names.length);
      });
      await bed.settle();
      return { copies: plain.length, ...times, ...bed.count(since), ...under('floor', floor) };
    }),
};

import { until } from '@tessera/testing';
import { configFlag } from '../fixtures';

export function startupScenarios(cluster) {
  const watching = (kind, group?) => configFlag(cluster, { watches: [{ group, version: 'v1', kind }] });

  test.each([
    [
      'an unknown key',
      () => configFlag(cluster, 'labelKeys: [team]\nwatchs: []\n'),
      'line 2: Unrecognized key: "watchs"',
    ],
    ['a missing file', () => '--config-file=nowhere.yaml', 'nowhere.yaml: ENOENT'],
    [
      'an unknown kind',
      () => watching('Gadget', 'example.com'),
      'watches: Gadget of example.com/v1 is not served',
    ],
    ['a cluster-scoped kind', () => watching('Node'), 'watches: Node of v1 is cluster-scoped'],
    ['a missing right', () => watching('LimitRange'), 'lacks: get limitranges, list limitranges'],
    ['a missing certificate', () => '--cert-dir=nowhere', 'cannot use tls.crt and tls.key in nowhere'],
  ])('%s stops it, with the cause', async (_what, flag, message) => {
    const replica = await cluster.addController('namespaces', { args: [flag()] });
    replica.spawn();
    expect(await until('it ends', () => replica.ending)).toBe('exit code 1');
    expect(replica.output().trim().split('\n')).toEqual([expect.stringContaining(message)]);
  });
}

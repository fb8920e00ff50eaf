import { benchmarkCli } from '../cli';
import { type Scenario, scaled } from '../scenario';
import { create, latency } from './create';
import { drift } from './drift';
import { fanOut } from './fan-out';
import { fleet } from './fleet';
import { idle } from './idle';
import { image } from './image';
import { large } from './large';
import { navigation } from './navigation';
import { policyShares } from './policy-shares';
import { release } from './release';
import { replicas } from './replicas';
import { serve } from './serve';
import { shares } from './shares';
import { soak } from './soak';

const cli: Scenario = {
  name: 'cli',
  summary: 'render and lint of 400 real-sized files, with no cluster',
  runs: 5,
  run: (options) => Promise.resolve({ ...benchmarkCli({ frontends: scaled(options, 400), runs: 1 }) }),
};

export const SCENARIOS: readonly Scenario[] = [
  create,
  latency,
  fleet,
  image,
  navigation,
  release,
  fanOut,
  drift,
  replicas,
  shares,
  policyShares,
  large,
  idle,
  soak,
  cli,
  serve,
];

import type { Scenario } from '../scenario';
import { create } from './create';
import { drift } from './drift';
import { fanOut } from './fan-out';
import { fleet } from './fleet';
import { idle } from './idle';
import { image } from './image';
import { navigation } from './navigation';
import { replicas } from './replicas';
import { soak } from './soak';

export const SCENARIOS: readonly Scenario[] = [
  create,
  fleet,
  image,
  navigation,
  fanOut,
  drift,
  replicas,
  idle,
  soak,
];

import { entries } from './consul';
import { neighbours, release } from './frontends';
import { tree } from './namespaces';
import { enforcement } from './policy';
import { readiness } from './readiness';
import { isChosen } from '../chosen';

/** Lanes run side by side. They share no controller that is killed, and two keep two cores busy. */
export const LANES = [
  [release, neighbours, readiness],
  [enforcement, tree, entries],
].map((lane) => lane.filter(isChosen));
export const SCENARIOS = LANES.flat();

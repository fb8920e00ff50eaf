import { ALL_APPS } from '../src';

/** For looking into a failure, a run can be narrowed to some controllers. */
export const CHOSEN_APPS = process.env.TESSERA_FAULTS_APPS?.split(',') ?? ALL_APPS;

export const isChosen = ({ apps }) => apps.some((app) => CHOSEN_APPS.includes(app));

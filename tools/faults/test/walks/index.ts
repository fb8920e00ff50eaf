import { entries } from './consul';
import { frontends } from './frontends';
import { namespaces } from './namespaces';
import { policies } from './policy';
import { isChosen } from '../chosen';

export const WALKS = [frontends, policies, namespaces, entries].filter(isChosen);

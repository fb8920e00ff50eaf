import { fuzzEveryParser } from '../fuzz';

fuzzEveryParser(1);

import { fuzzEveryParser } from './fuzz';

fuzzEveryParser(0.05);

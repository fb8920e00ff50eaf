import type { TemplateFunction } from '../function';
import { builtinFunctions } from './builtin';

/** Go's own functions and Sprig's, by name. Every template has them. */
export const standardFunctions: ReadonlyMap<string, TemplateFunction> = new Map(
  Object.entries({ ...builtinFunctions }),
);

export { TemplateError } from './error';
export {
  type CallContext,
  defineFunction,
  type Functions,
  refusedFunction,
  type TemplateFunction,
} from './function';
export { standardFunctions } from './functions';
export { fromJson, type Json, toJson } from './json';
export { DEFAULT_LIMITS, type Limits } from './limits';
export { render, type RenderOptions, renderSync } from './render';
export { struct, type Value } from './value';

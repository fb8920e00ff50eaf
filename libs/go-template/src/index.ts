export { TemplateError } from './error';
export { defineFunction, type Functions, refusedFunction, type TemplateFunction } from './function';
export { standardFunctions } from './functions';
export { fromJson, toJson } from './json';
export { render, renderSync } from './render';
export { struct, type Value } from './value';

export { type Manifests, type RenderOptions, renderObjects } from './preview/render';

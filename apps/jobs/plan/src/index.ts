export { akamaiSecretName } from './edgerc';
export { mountedConfigMaps } from './job';
export { type JobsCondition, type JobsInputs, type JobsPlan, planJobs, previewJobs } from './plan';
export { upstreamConfigMaps } from './upstream';

import base from '../../jest.config.mjs';

export default {
  ...base,
  rootDir: '../..',
  roots: ['<rootDir>/tools/faults'],
  testMatch: ['**/*.faults.ts'],
  // Two clusters with twice the controllers starve each other on two cores.
  maxWorkers: Number(process.env.TESSERA_FAULTS_REPLICAS) > 1 ? 1 : 2,
  maxConcurrency: 8,
  testTimeout: 600_000,
  verbose: true,
};

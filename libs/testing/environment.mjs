import { TestEnvironment } from 'jest-environment-node';

/** Adds the end of each controller's log to the report of a failed test. */
export default class extends TestEnvironment {
  handleTestEvent({ name, test }) {
    if (name !== 'test_done' || test.errors.length === 0) return;
    for (const cluster of this.global.runningClusters ?? []) {
      const stack = cluster.logTails();
      if (stack) test.errors.push({ message: '', stack });
    }
  }
}

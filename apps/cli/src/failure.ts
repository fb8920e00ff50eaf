/** Ends a command with an exit code other than 1. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode: number,
  ) {
    super(message);
  }
}

const describeError = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Runs one stage of a command. An error in it is reported as `<context>: <cause>`. */
export async function explained<T>(context: string, stage: () => T | Promise<T>): Promise<T> {
  try {
    return await stage();
  } catch (cause) {
    throw new Error(`${context}: ${describeError(cause)}`, { cause });
  }
}

export function reportFailure(error: unknown): void {
  process.stderr.write(`Error: ${describeError(error)}\n`);
  process.exitCode = error instanceof Failure ? error.exitCode : 1;
}

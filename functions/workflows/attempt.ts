/** Gives the work's result. If it fails, this gives nothing and keeps the error, so that other work can go on. */
export function attempt<T>(work: Promise<T>, errors: unknown[]): Promise<T | undefined> {
  return work.catch((error) => void errors.push(error));
}

/** Bad input, or a command that cannot run. Its message is one line: the file, the cause and what to do. */
export class UserError extends Error {
  override name = 'UserError';
}

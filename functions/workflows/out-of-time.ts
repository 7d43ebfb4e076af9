export class OutOfTime extends Error {
  override name = 'OutOfTime';
  override message = 'The batch ran out of time. The next try goes on from here.';
}

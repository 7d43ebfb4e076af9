import { type Account, accountOf, type Item } from './account.js';
import { ReadFailure } from './read-failure.js';
import { READS, type ReadKey } from './reads/table.js';

/** Saved answers, by the key that the AWS CLI prints them under. A missing key cannot be read. */
export type Answers = { [K in ReadKey]?: Item<K>[] };

/** Answers the real gathering code from saved answers. `answers` is asked at each read, so it can move through time. */
export function embeddedAccount(answers: () => Answers): Account {
  return accountOf(async (key, query) => {
    const { standIn = key, unsaved } = READS[key];
    const items = answers()[key] ?? answers()[standIn as typeof key] ?? unsaved;
    if (!items) throw new ReadFailure('not-saved');
    return READS[key].select(items, query);
  });
}

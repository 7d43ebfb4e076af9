import { expect } from 'vitest';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, launching } from './launch-cases.js';

const SAID = "You can't launch instances with IMDSv1 because httpTokensEnforced is enabled for this account.";
const tokens = (HttpTokens) => ({ MetadataOptions: { HttpTokens } });
const enforced = (HttpTokensEnforced) => ({ AccountLevel: [{ HttpTokensEnforced }] });

causeSuite('imdsv2-required', {
  finds: {
    'optional tokens in an enforcing account': {
      account: launching(tokens('optional'), SAID, enforced('enabled')),
      note: { basis: 'confirmed' },
      check: (note) => expect(edits(note)).toEqual([['httpTokens', 'required']]),
    },
    'a template that says nothing, when the defaults cannot be read': {
      account: launching({}, SAID),
      note: { basis: 'message-only' },
    },
    'a message cut short': { message: 'UnsupportedOperation: You can’t launch instances with IMDSv1 bec' },
  },
  silent: {
    'a template that now requires tokens': { account: launching(tokens('required'), SAID, enforced('enabled')) },
    'an account that no longer enforces them': { account: launching(tokens('optional'), SAID, enforced('disabled')) },
    "a scanner's advice": { message: 'CKV_AWS_79: Ensure Instance Metadata Service Version 1 is not enabled' },
  },
});

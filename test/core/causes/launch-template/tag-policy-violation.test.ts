import { expect } from 'vitest';
import { group, tags } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { launching } from './launch-cases.js';

const SAID = "The tag policy does not allow the specified value for the following tag key: 'Stage'.";

causeSuite('tag-policy-violation', {
  finds: {
    "the group's own tag and its value": {
      account: launching({}, SAID, { AutoScalingGroups: [group({ Tags: tags({ stage: 'prd' }) })] }),
      check: (note) => expect(note.evidence[0]).toContain('"stage" = "prd"'),
    },
    'the pasted message': { message: `TagPolicyViolation: ${SAID}`, note: { facts: { tagKey: 'Stage' } } },
    'only the end of the message': {
      message: "specified value for the following tag key: 'team'.",
      note: { facts: { tagKey: 'team' } },
    },
  },
  silent: {
    'the same refusal from another service': {
      message: `operation error SNS: CreateTopic, https response error StatusCode: 400, TagPolicyException: ${SAID}`,
    },
    'prose about tag policies': { message: 'Use no value that the tag policy does not allow.' },
  },
});

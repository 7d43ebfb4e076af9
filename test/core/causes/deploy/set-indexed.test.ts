import { expect } from 'vitest';
import { causeSuite } from '../../../support/cause-suite.js';

const invalidIndex = (value, detail) => `Error: Invalid index

  on net.tf line 12, in resource "aws_instance" "app":
  12:   subnet_id = data.aws_subnet_ids.all.ids[count.index]
    |----------------
    | count.index is 0
    | data.aws_subnet_ids.all.ids is ${value}

${detail}`;
const NO_INDICES = 'This value does not have any indices.';

causeSuite('set-indexed', {
  finds: {
    "today's wording": {
      message: invalidIndex(
        'a set of string',
        "Elements of a set are identified only by their value and don't have any\nseparate index or key to select with",
      ),
      note: { facts: { set: 'data.aws_subnet_ids.all.ids' } },
      check({ fixes }) {
        expect(fixes[0].snippet).toContain('for_each = data.aws_subnet_ids.all.ids');
        expect(fixes[1].summary).toContain('count-index-shift');
      },
    },
    'the wording of 0.12': {
      message: invalidIndex('set of string with 3 elements', NO_INDICES),
      note: { basis: 'message-only' },
    },
    'that wording cut short': { message: invalidIndex('set of string with 3 elements', '') },
    'that wording with no value, as a suspicion': {
      message: `Error: Invalid index\n\n  on net.tf line 12:\n\n${NO_INDICES}`,
      note: { basis: 'suspected' },
    },
    'a block that is a set': {
      message:
        'Error: Cannot index a set value\n\nBlock type "ebs_block_device" is represented by a set of objects, and set elements do not have addressable keys.',
      check: ({ fixes }) => expect(fixes[0].snippet).toContain('RESOURCE.ebs_block_device'),
    },
    'element()': { message: 'Call to function "element" failed: cannot read elements from set of string.' },
  },
  silent: {
    'an index past the end': {
      message: invalidIndex(
        'list of string with 2 elements',
        'The given key does not identify an element in this collection value.',
      ),
    },
    'a string that is indexed': { message: invalidIndex('"subnet-1"', NO_INDICES) },
    'a missing key taken from a set': {
      message: invalidIndex(
        'set of string with 2 elements',
        'The given key does not identify an element in this collection value.',
      ),
    },
  },
});

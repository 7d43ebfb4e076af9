import { expect } from 'vitest';
import { failed, group, ONE_ZONE } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';

const MESSAGE = "The Placement Group 'near' is unknown. Launching EC2 instance failed.";
const account = (keys = {}) => ({
  AutoScalingGroups: [group({ ...ONE_ZONE, PlacementGroup: 'near' })],
  Activities: [failed(MESSAGE)],
  ...keys,
});

causeSuite('placement-group-not-found', {
  finds: {
    'a deleted placement group': {
      account: account(),
      note: { basis: 'confirmed', facts: { placementGroup: 'near' } },
      check: (note) => expect(note.fixes[1].snippet).toContain('create-placement-group --group-name near'),
    },
    'one that AWS still lists as deleted, before any launch': {
      account: account({
        Activities: [],
        PlacementGroups: [{ GroupName: 'near', State: 'deleted', Strategy: 'spread' }],
      }),
      note: { basis: 'confirmed' },
    },
    'only the message when the read is denied': {
      account: account({ PlacementGroups: undefined }),
      note: { basis: 'message-only' },
    },
    'the error code alone': { message: 'InvalidPlacementGroup.Unknown' },
  },
  silent: {
    'a denied read with no message': { account: account({ PlacementGroups: undefined, Activities: [] }) },
    'a placement group that has since been created': {
      account: account({ PlacementGroups: [{ GroupName: 'near', Strategy: 'spread' }] }),
    },
    'a reference that has since been removed': { account: account({ AutoScalingGroups: [group()] }) },
  },
});

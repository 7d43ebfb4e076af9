import { expect } from 'vitest';
import { causeSuite } from '../../../support/cause-suite.js';
import { edits, written } from '../../timing/fixtures.js';

const stack = (minInService, deploy = {}, max = 4) => ({
  snapshot: written('cloudformation', {
    group: { max },
    deploy: { rollingUpdate: { minInService, waitsForSignals: false }, ...deploy },
  }),
});

causeSuite('rolling-update-invalid', {
  finds: {
    'equal numbers, as a warning since the stack can be created': {
      ...stack(4),
      note: { severity: 'warning' },
      check: (note) =>
        expect(edits(note)).toEqual([
          ['maxSize', 5],
          ['minInstancesInService', 3],
        ]),
    },
    'the refusal, as an error': {
      message: "UPDATE_FAILED MinInstancesInService must be less than the autoscaling group's MaxSize",
      note: { severity: 'error' },
    },
    'only the end of the message': { message: "must be less than the autoscaling group's MaxSize" },
  },
  silent: {
    'room for one': stack(3),
    'a group that is switched off': stack(0, {}, 0),
    'a size that is not resolved': stack(4, { unresolved: ['maxSize'] }),
    'a replacing update, which takes precedence': stack(4, { replacingUpdate: true }),
  },
});

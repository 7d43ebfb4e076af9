import { expect } from 'vitest';
import { instanceId, instances } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { closed, edits, failing, pasted } from '../capacity/fixtures.js';

const ID = 'eni-0123456789abcdef0';
const MESSAGE = closed(`Interface: [${ID}] in use.`);
const data = { NetworkInterfaces: [{ NetworkInterfaceId: ID }] };
const held = (Status, InstanceId, Instances = []) =>
  failing(MESSAGE, {
    data,
    fields: { DesiredCapacity: 1, Instances },
    NetworkInterfaces: [{ NetworkInterfaceId: ID, Status, Attachment: { InstanceId } }],
  });

causeSuite('network-interface-in-use', {
  finds: {
    'the instance that holds it': {
      account: held('in-use', instanceId(9)),
      note: { basis: 'confirmed', facts: { networkInterface: ID, attachedTo: instanceId(9) } },
      check: (note) => expect(edits(note)).toEqual([['networkInterface', null]]),
    },
    'a replacement that launches first': {
      account: held('in-use', instanceId(1), instances(1)),
      check: (note) => expect(note.fixes[0].summary).toContain('minimum healthy percentage of 0'),
    },
    'two instances for one interface': { account: failing(undefined, { data }), note: { basis: 'confirmed' } },
    ...pasted(MESSAGE, 'InvalidNetworkInterface.InUse'),
  },
  silent: {
    'an interface that is free again': { account: held('available') },
    'a template that no longer names it': { account: failing(MESSAGE) },
    'one instance with its own interface': {
      account: failing(undefined, { data, fields: { DesiredCapacity: 1, Instances: instances(1) } }),
    },
    ...pasted(
      `An error occurred (InvalidNetworkInterface.InUse) when calling the DeleteNetworkInterface operation: Network interface '${ID}' is currently in use.`,
    ),
  },
});

import { expect, it } from 'vitest';
import { parseAnswer } from '../../../readers/scenario/answer-shapes.js';

it('reads a quoted number or flag as the number or flag', () => {
  const group = {
    AutoScalingGroupName: 'web',
    MaxSize: '8',
    Instances: [{ InstanceId: 'i-1', ProtectedFromScaleIn: 'false' }],
  };
  expect(parseAnswer('AutoScalingGroups', [group])).toMatchObject({
    items: [{ MaxSize: 8, Instances: [{ ProtectedFromScaleIn: false }] }],
  });
});

it.each([[''], ['eighty'], ['80 '], [true], [[]]])('names a number that is given as %j', (Port) => {
  expect(parseAnswer('TargetGroups', [{ TargetGroupArn: 'arn', Port }])).toEqual({
    wrongField: 'TargetGroups[0].Port',
  });
});

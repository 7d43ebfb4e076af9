import { execFileSync, spawnSync } from 'node:child_process';
import { describe, expect, it, vi } from 'vitest';
import { raiseWait } from '../../../account/raise-wait.js';
import { embeddedAccount } from '../../../account/saved.js';
import { explain } from '../../../api/index.js';
import { diagnose } from '../../../core/diagnosis/diagnose.js';
import { respectingSizeOwner } from '../../../core/fixes/managed/size-owners.js';
import { planOf } from '../../../core/fixes/plan.js';
import { aws } from '../../../core/model/action.js';
import { managerOf } from '../../../core/model/manager.js';
import { tuneRequest } from '../../../functions/incidents/tune-request.js';
import { tuneBatch } from '../../../functions/workflows/tune-batch.js';
import {
  answers,
  failed,
  group,
  instance,
  instanceId,
  launched,
  NOW,
  ONE_ZONE,
  SUBNET_A,
  SUBNET_B,
  SUBNET_C,
  subnet,
  tags,
  ZONE_A,
  ZONE_B,
  ZONE_C,
} from '../../support/account.js';
import { lookAt } from '../../support/cause-suite.js';
import { cli, cliJson, folderWith } from '../../support/cli.js';
import { expectNoDirectEdit, MANAGED_TAGS, MARKS } from '../../support/managed.js';
import { priceList } from '../../support/prices.js';
import { misplaced, SHORTAGE, testStack } from '../../support/stack.js';
import { clustered, read } from '../../support/templates.js';
import { refreshing } from '../causes/refresh/fixtures.js';

const EKS_NAME = 'eks-workers-0ac9f1d4-5cd5-e742-f5c1-7349cebde323';
const AUTOSCALER = { Tags: tags({ 'k8s.io/cluster-autoscaler/enabled': 'true' }) };
const ECS = { Tags: tags({ AmazonECSManaged: '' }) };

const short = (fields) => ({
  AutoScalingGroups: [group({ ...ONE_ZONE, ...fields })],
  Activities: [failed(SHORTAGE, -30, { AutoScalingGroupName: fields.AutoScalingGroupName ?? 'shop' })],
});
const noteOf = async (account, dialect = 'cli') => (await lookAt(account, { dialect })).diagnosis.notes[0];
const fixOf = ({ fixes }, setting) => fixes.find(({ changes }) => changes[0]?.setting === setting);

const hasJq = spawnSync('jq', ['--version']).status === 0;

/** Runs a snippet with an `aws` that answers each read with `answer`, and gives the last word of its write. */
function sentBy(snippet, answer) {
  const fake = 'aws() { case $2 in describe-*) echo "$ANSWER";; *) for last; do :; done; echo "$last";; esac; }';
  const env = { PATH: process.env.PATH, ANSWER: JSON.stringify(answer) };
  return JSON.parse(execFileSync('bash', ['--norc', '-c', `${fake}\n${snippet}`], { env, encoding: 'utf8' }));
}

describe('marks', () => {
  it.each([
    ['eksctl', { tags: { ...MANAGED_TAGS.eks, ...MANAGED_TAGS.eksctl } }],
    ['batch', { name: 'AWSBatch-render-asg-0f3c9a77', tags: { AmazonECSManaged: '' } }],
    ['codedeploy', { name: 'CodeDeploy_shop_d-A1B2C3D4E', tags: {} }],
    ['codedeploy', { name: 'shop', tags: { CodeDeployProvisioningDeploymentId: 'd-A1B2C3D4E' } }],
    ['beanstalk', { tags: { 'elasticbeanstalk:environment-id': 'e-k3m9x2p7qa' } }],
    ['eksctl', { name: 'eksctl-prod-nodegroup-workers-NodeGroup-1H2J3K4L5M6N' }],
    [undefined, { name: EKS_NAME, tags: {} }],
    [undefined, { name: 'eks-workers' }],
    [undefined, { name: 'AWSBatchelor', tags: {} }],
    [undefined, { name: 'CodeDeployDemo', tags: {} }],
    [
      undefined,
      { tags: { 'eks:cluster-name': 'prod', 'kubernetes.io/cluster/prod': 'owned', KubernetesCluster: 'a' } },
    ],
  ])('give %s for %j', (id, marks) => {
    expect(managerOf(marks)?.id).toBe(id);
  });

  it.each([
    ['eks', `${EKS_NAME}: AsgInstanceLaunchFailures:`],
    ['batch', 'AWSBatch-render-asg-0f3c9a77:'],
    ['beanstalk', 'Creating Auto Scaling group named: awseb-e-k3m9x2p7qa-stack-AWSEBAutoScalingGroup-1H2J failed:'],
  ])('show %s in pasted text', (id, lead) => {
    const [note] = explain(`${lead} ${SHORTAGE}`).notes;
    expect(note.subject.managedBy).toBe(id);
    expectNoDirectEdit(note);
    expect(JSON.stringify(note)).not.toContain('update-environment');
  });

  it('in a template are its tags, and not its name', () => {
    const managerFor = (fields) => {
      const [snapshot] = read(clustered({ group: fields, data: { InstanceType: 't2.micro' } })).snapshots;
      return diagnose(snapshot, NOW).notes[0].subject.managedBy;
    };
    expect(managerFor(MARKS.kops)).toBe('kops');
    expect(managerFor({ AutoScalingGroupName: 'CodeDeploy_shop' })).toBeUndefined();
  });

  it.each(Object.keys(MARKS))('of %s are saved', async (id) => {
    const from = folderWith({ 'account.json': answers(short(MARKS[id])) });
    const saved = `${from}/saved`;
    const { notes } = await cliJson(['diagnose', 'shop', '--from', `${from}/account.json`, '--save', saved]);
    expect(notes[0].subject.managedBy).toBe(id);
    expect((await cliJson(['diagnose', 'shop', '--from', saved])).notes).toEqual(notes);
  });

  it.each(['$(touch x)', 'file:///etc/hosts', '--debug', "a'\nb", '(not saved)'])(
    'never put %j in a fix',
    async (bad) => {
      const note = await noteOf(short({ Tags: tags({ 'eks:cluster-name': bad, 'eks:nodegroup-name': bad }) }));
      expect(fixOf(note, 'instanceTypes').snippet).toContain('--cluster-name CLUSTER --nodegroup-name NODE_GROUP ');
    },
  );
});

describe("the owner's fix", () => {
  it.runIf(hasJq)('copies a node group with all that it was not asked to change', async () => {
    const { snippet, effects, now } = fixOf(await noteOf(short(MARKS.eks)), 'instanceTypes');
    const kept = { clusterName: 'prod', subnets: [SUBNET_A], nodeRole: 'arn', taints: [{ key: 'gpu' }] };
    const old = { ...kept, nodegroupName: 'workers', instanceTypes: ['m5.large'], status: 'DEGRADED' };
    const custom = { amiType: 'CUSTOM', version: '1.33', launchTemplate: { id: 'lt-1', name: 'n', version: '2' } };
    expect(sentBy(snippet, { ...old, ...custom, tags: { team: 'a', 'aws:cloudformation:stack-name': 's' } })).toEqual({
      ...kept,
      nodegroupName: 'workers-2',
      instanceTypes: ['m5.large', 'm5a.large', 'm6i.large'],
      launchTemplate: { id: 'lt-1', version: '2' },
      tags: { team: 'a' },
    });
    expect([effects, now]).toEqual([['replaces-group'], undefined]);
  });

  it.runIf(hasJq)('gives a second new node group its own name, and the changes of both notes', async () => {
    const account = {
      AutoScalingGroups: [group(MARKS.eks)],
      Activities: [failed(SHORTAGE, -30)],
      Subnets: [
        subnet(SUBNET_A, ZONE_A),
        subnet(SUBNET_B, ZONE_B, { AvailableIpAddressCount: 0 }),
        subnet(SUBNET_C, ZONE_C),
      ],
    };
    const { notes } = (await lookAt(account, { dialect: 'cli' })).diagnosis;
    const fixes = notes.map(({ fixes }) => fixes[0]);
    const old = { nodegroupName: 'workers', subnets: [SUBNET_A, SUBNET_B], instanceTypes: ['m5.large'] };
    const created = fixes.map(({ snippet }) => sentBy(snippet, old));
    expect(created.map(({ nodegroupName }) => nodegroupName)).toEqual(['workers-2', 'workers-3']);
    expect(created[1].instanceTypes).toEqual(['m5.large', 'm5a.large', 'm6i.large']);
    expect(created[1].subnets).toContain(SUBNET_C);
    expect(fixes.map(({ summary }) => summary.includes('you need only this one'))).toEqual([false, true]);
  });

  it('is a diff of the node group in Terraform', async () => {
    expect(fixOf(await noteOf(short(MARKS.eks), 'terraform'), 'instanceTypes').snippet.split('\n')).toEqual([
      '# In a copy of the aws_eks_node_group of "workers", with a new name:',
      '- instance_types = ["m5.large"]',
      '+ instance_types = ["m5.large", "m5a.large", "m6i.large"]',
    ]);
  });

  it.runIf(hasJq)("keeps a compute environment's own types", async () => {
    const note = await noteOf(short({ AutoScalingGroupName: 'AWSBatch-render-asg-0f3c9a77' }));
    const { snippet } = fixOf(note, 'instanceTypes');
    expect(snippet).toContain('update-compute-environment --compute-environment render ');
    expect(sentBy(snippet, { instanceTypes: ['c5', 'm5.large'], maxvCpus: 64 })).toEqual({
      instanceTypes: ['c5', 'm5.large', 'm5a.large', 'm6i.large'],
    });
  });

  it("sets an environment's option, and keeps its cost", async () => {
    const PriceList = priceList({ 't2.micro': 0.01, 'c5a.large': 0.08 });
    const own = fixOf(await noteOf({ ...misplaced(), PriceList }), 'instanceType');
    const fix = fixOf(await noteOf({ ...misplaced(MARKS.beanstalk), PriceList }), 'instanceType');
    expect(fix.snippet).toContain(
      `--environment-name shop-live --option-settings '[{"Namespace":"aws:ec2:instances","OptionName":"InstanceTypes","Value":"c5a.large"}]'`,
    );
    expect(own.cost).toBeDefined();
    expect([fix.cost, fix.effects]).toEqual([own.cost, ['replaces-instances']]);
  });

  it("is a command for CodeDeploy's copy, which is in no code", async () => {
    const note = await noteOf(short({ AutoScalingGroupName: 'CodeDeploy_shop_d-A1B2C3D4E' }), 'terraform');
    expect(fixOf(note, 'instanceTypes').snippet).toMatch(/^aws autoscaling update-auto-scaling-group/);
  });
});

describe("the size's owner", () => {
  const after = async (fields, draft) => {
    const { snapshot } = await lookAt(short(fields));
    return respectingSizeOwner([planOf({ summary: 'Edit.', ...draft }, snapshot)], snapshot)[0];
  };

  it.each([ECS, AUTOSCALER])('keeps the desired capacity', async (fields) => {
    const actions = [aws('autoscaling set-desired-capacity', { 'desired-capacity': 5 })];
    expect(await after(fields, { actions })).toMatchObject({ actions: [], summary: expect.stringMatching(/^Leave/) });
    const changes = [{ setting: 'desiredCapacity', from: 2, to: null }];
    expect(await after(fields, { changes })).toMatchObject({ changes });
  });

  it("keeps ECS's protection", async () => {
    const StatusReason = `Waiting for remaining instances to be available. For example: ${instanceId(1)} is protected.`;
    const Instances = [instance(1, { ProtectedFromScaleIn: true }), instance(2)];
    const { fixes } = await noteOf(refreshing({ StatusReason }, { ...ECS, Instances }));
    expect(fixes).toMatchObject([{ summary: expect.stringContaining('DRAINING'), snippet: '', changes: [] }]);
  });

  it('gets types of one size under Cluster Autoscaler', async () => {
    const adding = (type) => ({ changes: [{ setting: 'instanceTypes', from: ['m5.large'], to: ['m5.large', type] }] });
    expect((await after(AUTOSCALER, adding('m5.xlarge'))).changes).toEqual([]);
    expect(await after(AUTOSCALER, adding('m5a.large'))).toMatchObject(adding('m5a.large'));
  });

  it('warns last that a move of a node group can strand its volumes', async () => {
    const account = short({ Tags: [...AUTOSCALER.Tags, ...MARKS.eks.Tags] });
    const { fixes } = await noteOf({ ...account, Subnets: [subnet(SUBNET_A, ZONE_A)] });
    expect(fixes[1].summary).toMatch(/create a new node group\..* on purpose, .* a second one for another zone\.$/);
  });

  it('keeps its one zone under Cluster Autoscaler, and its user still edits it', async () => {
    const note = await noteOf(short(AUTOSCALER));
    expect(note.subject.managedBy).toBeUndefined();
    expect(fixOf(note, 'subnets')).toBeUndefined();
    expect(JSON.stringify(note.fixes)).toContain('a second node group');
    expect(fixOf(note, 'instanceTypes').now).toContain('update-auto-scaling-group');
  });
});

describe('tuning a managed group', () => {
  const Activities = Array.from({ length: 12 }, (_, i) => launched(-3600 * (i + 1), 280));
  const optedIn = (marks) => ({
    AutoScalingGroups: [group({ Tags: tags({ ...marks, 'asg-guardrail:tune': 'apply' }) })],
    Activities,
  });
  const WHY = 'EKS manages this group, so its waits are not tuned';

  it('is never asked for', async () => {
    const { config } = testStack({}, { tuning: 'apply' }).services;
    const requestFor = async (marks) =>
      tuneRequest({ observed: {} }, (await lookAt(optedIn(marks))).snapshot, [], config, NOW);
    expect(await requestFor({})).toBeDefined();
    expect(await requestFor(MANAGED_TAGS.eks)).toBeUndefined();
  });

  it('is refused by the Lambda, and again just before a write', async () => {
    const account = embeddedAccount(() => answers(optedIn(MANAGED_TAGS.eks)));
    const { services } = testStack({}, { tuning: 'apply' });
    const [tuner, monitor] = [{ putParameter: vi.fn(), setGracePeriod: vi.fn() }, { failed: vi.fn() }];
    const body = JSON.stringify({ group: 'shop', parameters: { pause_time: 'PT9M' } });
    await tuneBatch({ ...services, account, tuner, monitor }, [body]);
    expect(monitor.failed).toHaveBeenCalledWith('A group was not tuned', WHY);
    const order = { group: 'shop', raise: { setting: 'gracePeriod', from: 300, to: 600 }, capSeconds: 3600 };
    expect(await raiseWait(account, tuner, { ...order, isAllowed: () => true })).toEqual({ refused: WHY });
    expect([tuner.putParameter.mock.calls, tuner.setGracePeriod.mock.calls]).toEqual([[], []]);
  });

  it('gives no wait in the command, and says why', async () => {
    const args = ['tune', 'shop', '--from', folderWith({ 'account.json': answers(optedIn(MANAGED_TAGS.eks)) })];
    const { stdout } = await cli(args);
    expect(stdout).toContain(WHY);
    expect(stdout).not.toContain('CHANGES');
    expect((await cliJson(args)).waits.filter(({ recommended }) => recommended !== null)).toEqual([]);
  });
});

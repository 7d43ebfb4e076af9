import { Stack, Token } from 'aws-cdk-lib';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { type ITopic, Subscription, SubscriptionFilter, SubscriptionProtocol, Topic } from 'aws-cdk-lib/aws-sns';
import type { Construct } from 'constructs';
import { distinct } from '../core/model/lists.js';
import { FALLBACK_AUDIENCE } from '../core/stack/config.js';
import type { Settings } from './settings.js';

export interface Topics {
  mail: ITopic;
  /** The same as `mail`, unless mails are routed by owner. */
  alarms: ITopic;
  /** Everyone who is subscribed to `mail`. */
  addresses: string[];
}

function createTopic(scope: Construct, id: string, key: IKey | undefined): Topic {
  // The display name is the sender that a mail reader shows.
  return new Topic(scope, id, { displayName: 'asg-guardrail', masterKey: key, enforceSSL: true });
}

/** The policy that enforces TLS replaces a topic's default one, which is what lets alarms publish. */
function allowAlarms(topic: Topic): void {
  topic.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
      actions: ['sns:Publish'],
      resources: [topic.topicArn],
      conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(topic).account } },
    }),
  );
}

function subscribe(topic: ITopic, addresses: string[], audiencesOf?: (address: string) => string[]): void {
  for (const [index, address] of addresses.entries()) {
    // An id made from the address keeps a subscription, and its confirmation, when the list around it changes.
    new Subscription(topic, Token.isUnresolved(address) ? `Address${index}` : address, {
      topic,
      protocol: SubscriptionProtocol.EMAIL,
      endpoint: address,
      filterPolicy: audiencesOf && { audience: SubscriptionFilter.stringFilter({ allowlist: audiencesOf(address) }) },
    });
  }
}

export function createTopics(scope: Construct, settings: Settings, key: IKey | undefined): Topics {
  const fallback = distinct(settings.fallbackAddresses);
  const audiences = Object.entries({ [FALLBACK_AUDIENCE]: fallback, ...settings.ownerAddresses });
  // A topic holds one subscription for an address, so someone in two teams gets one with both values.
  const addresses = distinct(audiences.flatMap(([, members]) => members));
  const audiencesOf = (address: string): string[] =>
    audiences.filter(([, members]) => members.includes(address)).map(([audience]) => audience);
  const routed = audiences.length > 1;

  const mail = settings.topicArn
    ? Topic.fromTopicArn(scope, 'Topic', settings.topicArn)
    : createTopic(scope, 'Topic', key);
  subscribe(mail, addresses, routed ? audiencesOf : undefined);

  // An alarm's message has no attributes, and then no filter policy matches it, not even `exists: false`.
  const alarms = routed ? createTopic(scope, 'AlarmTopic', key) : mail;
  if (routed) subscribe(alarms, fallback);
  if (alarms instanceof Topic) allowAlarms(alarms);
  return { mail, alarms, addresses };
}

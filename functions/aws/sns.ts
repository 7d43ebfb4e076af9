import { type MessageAttributeValue, PublishCommand, SNSClient } from '@aws-sdk/client-sns';
import { lazily, OWN_RETRIES } from '../../account/client-config.js';
import type { Config } from '../../core/stack/config.js';
import { printable } from '../../core/text/quote.js';
import type { MailAttributes, Outlets } from './outlets.js';

/** SNS refuses an empty value, and control characters. */
function toAttributes(attributes: MailAttributes): Record<string, MessageAttributeValue> {
  const entries = Object.entries(attributes).flatMap(([name, value]) => {
    if (Array.isArray(value)) return [[name, { DataType: 'String.Array', StringValue: JSON.stringify(value) }]];
    return value ? [[name, { DataType: 'String', StringValue: printable(value) }]] : [];
  });
  return Object.fromEntries(entries);
}

export function snsOutlets({ topicArn, chatTopicArn }: Config): Pick<Outlets, 'mail' | 'chat'> {
  const client = lazily(() => new SNSClient(OWN_RETRIES));
  return {
    async mail({ subject, body }, attributes) {
      await client().send(
        new PublishCommand({
          TopicArn: topicArn,
          Subject: subject,
          Message: body,
          MessageAttributes: toAttributes(attributes),
        }),
      );
    },
    async chat(message, attributes) {
      // A notice saved before the chat topic was taken out of the stack has nowhere to go.
      if (chatTopicArn)
        await client().send(
          new PublishCommand({ TopicArn: chatTopicArn, Message: message, MessageAttributes: toAttributes(attributes) }),
        );
    },
  };
}

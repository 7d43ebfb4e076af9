import { type MessageAttributeValue, PublishCommand, SNSClient } from '@aws-sdk/client-sns';
import { lazily, OWN_RETRIES } from '../../account/client-config.js';
import type { Config } from '../../core/stack/config.js';
import { printable } from '../../core/text/quote.js';
import type { MailAttributes, Outlets } from './outlets.js';

/** SNS refuses an empty value, and control characters. */
function toAttributes({ causes, ...texts }: MailAttributes): Record<string, MessageAttributeValue> {
  const strings = Object.entries(texts).flatMap(([name, value]) =>
    value ? [[name, { DataType: 'String', StringValue: printable(value) }]] : [],
  );
  return { ...Object.fromEntries(strings), causes: { DataType: 'String.Array', StringValue: JSON.stringify(causes) } };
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

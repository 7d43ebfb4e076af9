import { aws } from '../../model/action.js';
import { groupOf, type Snapshot } from '../../model/snapshot.js';
import { tagValue } from '../../model/tags.js';
import { capitalised, quoted } from '../../text/words.js';
import type { Cause } from '../cause.js';
import { unlessOtherCall } from '../shared/call-context.js';
import { readSources, sourceLabel } from '../shared/sources.js';
import { LAUNCH_FAULT } from '../traits.js';

/** Where the tag is set. A tag policy matches keys in any case, and then checks the case. */
function whereSet(snapshot: Snapshot, key: string): string[] {
  const isIt = (other: string): boolean => other.toLowerCase() === key.toLowerCase();
  const group = groupOf(snapshot);
  return [
    ...(group?.propagatedTagKeys ?? [])
      .filter(isIt)
      .map(
        (own) => `The group gives its instances the tag ${quoted(own)} = ${quoted(tagValue(group?.tags, own) ?? '')}.`,
      ),
    ...readSources(snapshot)
      .filter(({ settings }) => settings.instanceTagKeys?.some(isIt))
      .map(({ source }) => `${capitalised(sourceLabel(source))} sets this tag on instances.`),
  ];
}

export const tagPolicyViolation = {
  id: 'tag-policy-violation',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  identifiedBy: ['tagKey'],
  doc: {
    meaning:
      "A tag policy of the AWS organization refuses a tag on the instance, its volumes or its interfaces: the tag's value, or the capitalization of its key.",
    confirm: 'The note says where the tag is set. The policy itself is not read.',
    fix: "Give the tag a value that the account's effective tag policy allows, or ask for a change to the policy.",
  },
  // Every service that takes tags uses these words.
  sentences: [
    /tag policy (?:does not|doesn't) allow the (?:specified|following|value)/i,
    /tag policy requires (?:different capitalization|the following tag)/i,
    /specified value for the following tag key/i,
    /\bTagPolicyViolation\b/i,
  ].map(unlessOtherCall),
  values: [/following tag keys?: ?\\?['"](?<tagKey>[^'"\\]{1,128})\\?['"]/i],

  explain({ values: { tagKey } }, snapshot) {
    const tag = tagKey ? `tag ${quoted(tagKey)}` : 'a tag';
    return {
      headline: `the organization's tag policy refuses ${tag}`,
      evidence: [
        ...(tagKey ? whereSet(snapshot, tagKey) : []),
        "A tag policy can limit a tag's values and the capitalization of its key. Values are case-sensitive.",
      ],
      fixes: [
        {
          advises: 'template',
          summary: `Give ${tagKey ? tag : 'the tag'} a value that the policy allows. This shows the policy.`,
          actions: [
            aws('organizations describe-effective-policy', {
              'policy-type': 'TAG_POLICY',
              query: 'EffectivePolicy.PolicyContent',
              output: 'text',
            }),
          ],
        },
        { summary: "If the value is right, ask the organization's administrator to add it to the policy." },
      ],
    };
  },
} satisfies Cause;

import type { Cause, FixDraft } from '../cause.js';

const SET = String.raw`(?<set>(?:var|local|data|module|each|[a-z0-9]{1,30}_\w{1,80})\.[\w.\[\]"-]{1,200})`;
const IS_A_SET = 'is (?:an? )?(?:empty )?set(?: of| with|\\b(?= This))';

function blockFixes(block: string): FixDraft[] {
  return [
    {
      summary: 'Pick the block by one of its attributes, with a for expression.',
      actions: [{ kind: 'pick-block', block }],
    },
    { summary: 'To make one resource for each block, give for_each a map of them.' },
  ];
}

function setFixes(set: string, ofObjects: boolean): FixDraft[] {
  return [
    {
      summary:
        'To make one resource for each element, use for_each instead of count. If the resources exist already, add a moved block for each.',
      actions: [{ kind: 'for-each-element', set, ofObjects }],
    },
    {
      summary:
        'If you need only one element, make a list first. Do not do this with count: when the set changes, the indexes shift, and Terraform changes or destroys the wrong resources (count-index-shift).',
      actions: [{ kind: 'first-element', set, ofObjects }],
    },
  ];
}

export const setIndexed = {
  id: 'set-indexed',
  outlook: 'needs-change',
  traits: ['inDeployCode'],
  identifiedBy: ['set', 'block'],
  doc: {
    meaning: 'The code picks from a set by position, as in `subnet_ids[0]`. A set has no order, so Terraform refuses.',
    confirm: "Terraform's message says that the value is a set.",
    fix: 'Use `for_each` over the set. `sort()` or `tolist()` with `count` also works, but leads to `count-index-shift` when the set changes.',
  },
  sentences: [
    /elements of a set are identified only by their value/i,
    /cannot index a set value/i,
    /(?:block type "(?<block>[\w-]{1,100})" is )?represented by a set of objects/i,
    /set elements do not have addressable keys/i,
    /cannot read elements from set of/i,
    // Before 0.15 the message did not say why, and it is the same for a string or a number.
    new RegExp(`${IS_A_SET}.{0,300}?this value does not have any indices`, 'i'),
    new RegExp(`Invalid index (?:(?!Error:).){0,600}? ${IS_A_SET}(?:(?!given key|Error:).){0,80}$`, 'i'),
  ],
  wrappers: [/Invalid index (?:(?! is (?:"|\d|an? |true|false|null)).){0,600}?this value does not have any indices/i],
  values: [new RegExp(`\\b${SET} ${IS_A_SET}`, 'i')],

  explain({ message, values: { set, block } }) {
    const sure = /\bset\b/i.test(message.replace(/\bon \S+ line/, ''));
    return {
      headline: sure
        ? `${set ?? (block ? `block ${block}` : 'the value')} is a set, and a set has no indexes`
        : 'the value has no indexes, and is probably a set',
      evidence: [
        'A set has no order, so [0], [count.index] and element() cannot pick from it.',
        ...(sure ? [] : ['Terraform gives the same message for a string or a number.']),
      ],
      fixes: block ? blockFixes(block) : setFixes(set ?? 'THE_SET', /set of object/i.test(message)),
      basis: sure ? 'message-only' : 'suspected',
    };
  },
} satisfies Cause;

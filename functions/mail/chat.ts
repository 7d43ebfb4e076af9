import type { Email } from '../../core/model/note.js';
import { clipped } from '../../core/text/words.js';

const LONGEST_DESCRIPTION = 8000;
const FENCE = '```';

/** Chat tools act on mentions and on links in angle brackets. A zero-width space after the mark stops both. */
function inert(text: string): string {
  return text.replace(/<(?=[!@#]|\w{1,10}:)|(?<!\w)@(?=\w)/g, '$&\u200b').replaceAll('`', "'");
}

/** A mail as a custom notification for Amazon Q Developer in chat applications. */
export function chatMessage({ subject, body }: Email, threadId: string | undefined): string {
  const description = `${FENCE}\n${clipped(inert(body), LONGEST_DESCRIPTION - 10)}${FENCE}`;
  const title = inert(subject).replace(/\]\(/g, '] (');
  return JSON.stringify({
    version: '1.0',
    source: 'custom',
    content: { textType: 'client-markdown', title, description },
    metadata: { threadId },
  });
}

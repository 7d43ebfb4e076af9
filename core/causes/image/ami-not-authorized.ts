import { aws } from '../../model/action.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { Cause, Finding } from '../cause.js';
import { IMAGE } from '../shared/patterns.js';
import { LAUNCH_FAULT } from '../traits.js';
import { type ImageUse, imageFinding, imagesWith, NOT_AUTHORIZED, otherImageFix, unreadImages } from './images.js';

function refused(snapshot: Snapshot, uses: ImageUse[], idInMessage: string | undefined, evidence: string[]): Finding {
  const { subject } = snapshot;
  const id = idInMessage ?? uses[0]?.id;
  const share = aws('ec2 modify-image-attribute', {
    'image-id': id?.startsWith('ami-') ? id : 'IMAGE_ID',
    'launch-permission': `Add=[{UserId=${subject.account ?? 'ACCOUNT_ID'}}]`,
  });
  return imageFinding(snapshot, uses, id, {
    is: 'is not shared with this account',
    evidence: [...evidence, 'Its owner keeps it private or has stopped sharing it. Vendors do this to old images.'],
    fixes: [
      { summary: "Ask the image's owner to share it. They run this in their own account.", actions: [share] },
      otherImageFix(uses),
    ],
  });
}

export const amiNotAuthorized = {
  id: 'ami-not-authorized',
  outlook: 'needs-change',
  traits: LAUNCH_FAULT,
  identifiedBy: ['imageId'],
  doc: {
    meaning: 'The image (AMI) belongs to another account, which keeps it private or has stopped sharing it.',
    confirm: 'AWS refuses the image by its id, and EC2 does not list it for this account.',
    fix: "Ask the owner to share the image again, or use another. For a vendor's image, take the current release.",
  },
  sentences: [
    NOT_AUTHORIZED,
    // EKS puts its own refusal first, which alone would read as a fault in a policy.
    /you are not authorized to launch instances with this launch template\W{1,3}not authorized for image/i,
  ],
  values: [IMAGE],

  inspect(snapshot) {
    const uses = imagesWith('unshared', snapshot);
    if (uses.length === 0) return undefined;
    return refused(snapshot, uses, undefined, ['AWS refused the image, and EC2 does not list it for this account.']);
  },

  explain(said, snapshot) {
    const uses = unreadImages(said, snapshot);
    return uses && refused(snapshot, uses, said.values.imageId, []);
  },
} satisfies Cause;

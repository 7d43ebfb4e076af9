import { type Hook, isCodeDeployHook } from '../../model/group.js';
import { quoted } from '../../text/words.js';
import type { FixDraft } from '../cause.js';

/** User data completes a hook on the way into a warm pool, and does not run on the way out. */
export const EVERY_BOOT_FIX: FixDraft = {
  summary:
    "Complete the hook on every boot, from a systemd unit or the hook's handler. User data runs only on the first boot, and an instance meets the hook again when it leaves the warm pool. One that was hibernated or kept running does not boot, so it needs the handler.",
};

/** The name of CodeDeploy's hook would fill a mail's subject. */
export function launchHookLabel(hook: Hook | undefined): string {
  if (!hook) return 'a launch hook';
  return isCodeDeployHook(hook) ? "CodeDeploy's launch hook" : `launch hook ${quoted(hook.name)}`;
}

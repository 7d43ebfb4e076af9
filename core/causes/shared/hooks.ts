import type { Hook } from '../../model/group.js';
import { quoted } from '../../text/words.js';

/** CodeDeploy makes and completes a hook of its own. */
export function isCodeDeployHook({ name }: Hook): boolean {
  return name.startsWith('CodeDeploy-managed-');
}

/** The name of CodeDeploy's hook would fill a mail's subject. */
export function launchHookLabel(hook: Hook | undefined): string {
  if (!hook) return 'a launch hook';
  return isCodeDeployHook(hook) ? "CodeDeploy's launch hook" : `launch hook ${quoted(hook.name)}`;
}

#!/usr/bin/env node
import type { Io } from './io.js';
import { run } from './program.js';

// The SDK is bundled at a fixed version, so its notice about future releases is not the user's concern.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const io: Io = {
  // Node sets up a stream on first use, which takes time.
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  get stderr() {
    return process.stderr;
  },
  env: process.env,
  exitCode: 0,
};

run(process.argv.slice(2), io).then((code) => {
  process.exitCode = code;
});

#!/usr/bin/env node
// Runs the copyback binary that npm installed for this platform, and ends as it ends.
import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { constants } from 'node:os';

const FAULT = 2;
const require = createRequire(import.meta.url);
const platform = `${process.platform}-${process.arch}`;
const name = `copyback-${platform}`;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(FAULT);
}

/** @returns {string} */
function binary() {
  try {
    return require.resolve(`${name}/copyback${process.platform === 'win32' ? '.exe' : ''}`);
  } catch {
    return fail(
      name in require('./package.json').optionalDependencies
        ? `${name} is not installed; install copyback again without --omit=optional`
        : `there is no copyback binary for ${platform}; build one with cargo install`,
    );
  }
}

const child = spawn(binary(), process.argv.slice(2), { stdio: 'inherit' });
child.on('error', (error) => fail(`cannot run ${name}: ${error.message}`));
// `copyback live` runs until it is stopped, and must not outlive the launcher.
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  process.on(signal, () => child.kill(signal));
}
child.on('exit', (status, signal) => {
  process.exit(signal ? 128 + constants.signals[signal] : (status ?? FAULT));
});

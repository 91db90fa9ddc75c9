// node npm/pack.mjs OUT PLATFORM=BINARY...
//
// Packs the launcher, and a package for each binary, into the folder OUT. It publishes nothing.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

// Node's names for them. The Linux binaries are static, so one serves glibc and musl.
const PLATFORMS = ['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-x64', 'win32-x64'];

/** @param {string} file from the repository's root */
const source = (file) => fileURLToPath(new URL(`../${file}`, import.meta.url));
const version = /^version = "(.+)"/m.exec(fs.readFileSync(source('Cargo.toml'), 'utf8'))?.[1];
const launcher = JSON.parse(fs.readFileSync(source('npm/copyback/package.json'), 'utf8'));

const [out, ...pairs] = process.argv.slice(2);
const binaries = pairs.map((pair) => pair.split(/=(.*)/s, 2));
if (!out || binaries.some(([platform, binary]) => !PLATFORMS.includes(platform) || !binary)) {
  console.error(`usage: node npm/pack.mjs OUT PLATFORM=BINARY...\nplatforms: ${PLATFORMS.join(' ')}`);
  process.exit(2);
}

/**
 * @param {object} manifest
 * @param {string} program the name of the package's executable
 * @param {Record<string, string>} files each file's source, by its name in the package
 */
function pack(manifest, program, files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'copyback-npm-'));
  try {
    for (const [name, from] of Object.entries({ ...files, LICENSE: source('LICENSE') })) {
      fs.copyFileSync(from, path.join(folder, name));
    }
    // A build artifact loses its mode on the way between jobs.
    fs.chmodSync(path.join(folder, program), 0o755);
    fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ ...manifest, version }, null, 2));
    // Through a shell, since npm is a batch file on Windows.
    const tarball = execSync('npm pack --loglevel=error', { cwd: folder, encoding: 'utf8' }).trim();
    fs.copyFileSync(path.join(folder, tarball), path.join(out, tarball));
    console.log(path.join(out, tarball));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

fs.mkdirSync(out, { recursive: true });
for (const [platform, binary] of binaries) {
  const [system, cpu] = platform.split('-');
  const program = system === 'win32' ? 'copyback.exe' : 'copyback';
  const manifest = {
    name: `copyback-${platform}`,
    description: `The copyback binary for ${platform}`,
    license: launcher.license,
    os: [system],
    cpu: [cpu],
    preferUnplugged: true,
  };
  pack(manifest, program, { [program]: binary });
}
const optionalDependencies = Object.fromEntries(PLATFORMS.map((platform) => [`copyback-${platform}`, version]));
pack({ ...launcher, optionalDependencies }, 'launcher.js', {
  'launcher.js': source('npm/copyback/launcher.js'),
  'README.md': source('README.md'),
});

// A project in a temporary folder, `copyback dev` in front of it, and a person at Chromium.
//
// Clicks and keys are the browser's own, not events made by a script. COPYBACK names the binary,
// and with OVERLAY_FROM_DISK=1 a change to the overlay needs no new one.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import readline from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);
const FLAGS = ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'];
const QUIET = { NEXT_TELEMETRY_DISABLED: '1', ASTRO_TELEMETRY_DISABLED: '1', ASTRO_DISABLE_UPDATE_CHECK: 'true' };

export const here = import.meta.dirname;
export const copyback = path.resolve(process.env.COPYBACK ?? path.join(here, '../../target/release/copyback'));

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: FLAGS });
}

export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}

/** Runs `check` until it throws no more. */
export async function eventually(check) {
  for (const end = Date.now() + PATIENCE_MS; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

export class Project {
  /** @param source A folder to copy, or files by their paths. */
  constructor(source) {
    // Below this package, so that a dev server finds its dependencies.
    fs.mkdirSync(path.join(here, '.work'), { recursive: true });
    this.root = fs.mkdtempSync(path.join(here, '.work', 'site-'));
    if (typeof source === 'string') fs.cpSync(path.resolve(here, source), this.root, { recursive: true });
    else Object.entries(source).forEach(([file, text]) => this.write(file, text));
    this.write('.gitignore', 'node_modules\n.*/\n__pycache__\n');
    this.git('init', '--quiet', '--initial-branch=main');
    this.git('config', 'user.name', 'Test');
    this.git('config', 'user.email', 'test@example.com');
    this.git('add', '.');
    this.git('commit', '--quiet', '--message=Start');
  }

  git(...args) {
    return execFileSync('git', args, { cwd: this.root, encoding: 'utf8' });
  }

  read(file) {
    return fs.readFileSync(path.join(this.root, file), 'utf8');
  }

  write(file, text) {
    fs.mkdirSync(path.dirname(path.join(this.root, file)), { recursive: true });
    fs.writeFileSync(path.join(this.root, file), text);
  }

  /** As a developer would in an editor. */
  replace(file, old, text) {
    assert(this.read(file).includes(old), `no ${old} in ${file}`);
    this.write(file, this.read(file).replace(old, text));
  }

  /** The lines that differ from the last commit, as `file: line`. */
  addedLines() {
    let file;
    return this.git('diff', '--unified=0').split('\n').flatMap((line) => {
      if (line.startsWith('+++ b/')) file = line.slice('+++ b/'.length);
      return /^\+(?!\+\+ )/.test(line) ? `${file}: ${line.slice(1).trim()}` : [];
    });
  }

  /** Starts `copyback dev`, and gives the address that it prints. */
  async start(...args) {
    const env = { ...process.env, ...QUIET, PATH: `${path.join(here, 'node_modules/.bin')}:${process.env.PATH}` };
    this.port ??= await freePort();
    this.child = spawn(copyback, ['dev', '--port', this.port, ...args], { cwd: this.root, env, stdio: ['ignore', 'pipe', 'pipe'] });
    this.output = '';
    this.child.stderr.on('data', (chunk) => (this.output += chunk));
    const [line] = await Promise.race([once(readline.createInterface(this.child.stdout), 'line'), once(this.child, 'close')]);
    return String(line).match(/http:\S+/)?.[0] ?? assert.fail(`copyback printed no address:\n${this.output}`);
  }

  async stop() {
    if (this.child?.kill()) await once(this.child, 'exit');
  }

  async remove() {
    await this.stop();
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}

export class Person {
  /** What the console has shown of errors and warnings. */
  complaints = [];

  static async at(browser, options = {}) {
    const context = await browser.newContext({ viewport: { width: 1100, height: 720 }, ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    if (process.env.OVERLAY_FROM_DISK) {
      const file = (url) => path.join(here, '../../src/editor/overlay', path.basename(url.pathname));
      const isOverlay = (url) => url.pathname.startsWith('/__copyback/') && fs.existsSync(file(url));
      await context.route(isOverlay, (route) => route.fulfill({ path: file(new URL(route.request().url())) }));
    }
    return new Person(await context.newPage());
  }

  constructor(page) {
    this.page = page;
    this.keys = page.keyboard;
    this.overlay = page.locator('copyback-editor');
    page.on('pageerror', (error) => this.complaints.push(String(error)));
    page.on('console', (message) => {
      const isComplaint = ['error', 'warning'].includes(message.type()) && !message.location().url.endsWith('/favicon.ico');
      if (isComplaint) this.complaints.push(message.text());
    });
  }

  async open(address) {
    await this.page.goto(address);
    await this.button('Browse').waitFor();
  }

  async reload() {
    // Hot reload may be doing the same.
    await eventually(() => this.page.reload());
    await this.button('Browse').waitFor();
  }

  button(name) {
    return this.overlay.getByRole('button', { name, exact: true });
  }

  /** Waits until the overlay shows `text`. */
  sees(text) {
    return this.overlay.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Waits until the page's element shows `text`. */
  reads(selector, text) {
    return eventually(async () => assert.equal((await this.page.locator(selector).first().textContent()).replace(/\s+/g, ' ').trim(), text));
  }

  /** The middle of the first letter of an element's own text, or else of the element. */
  async pointOn(selector) {
    return this.page.locator(selector).first().evaluate((element) => {
      element.scrollIntoView({ block: 'nearest' });
      const node = [...element.childNodes].find((child) => child.nodeType === Node.TEXT_NODE && child.data.trim());
      const range = new Range();
      if (node) [range.setStart(node, node.data.search(/\S/)), range.setEnd(node, node.data.search(/\S/) + 1)];
      const box = (node ? range : element).getBoundingClientRect();
      return [box.x + box.width / 2, box.y + box.height / 2];
    });
  }

  async point(selector) {
    await this.page.mouse.move(...(await this.pointOn(selector)));
  }

  async click(selector) {
    await this.page.mouse.click(...(await this.pointOn(selector)));
  }

  async altClick(selector) {
    await this.keys.down('Alt');
    await this.click(selector);
    await this.keys.up('Alt');
  }

  /** Replaces all of the text that has the caret, and saves. */
  async typeOver(text) {
    await this.keys.press('Control+A');
    await this.keys.type(text);
    await this.keys.press('Enter');
    await this.idle();
  }

  async retype(selector, text) {
    await this.altClick(selector);
    await this.typeOver(text);
  }

  idle() {
    return this.page.locator('copyback-editor:not([aria-busy=true])').waitFor({ state: 'attached' });
  }
}

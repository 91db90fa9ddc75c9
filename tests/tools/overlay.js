// Retypes text in the real overlay, in Chromium, with the real host and `copyback live` behind it.
//
//   node tests/tools/overlay.js COPYBACK react|vue [--picture FILE] [--time ROUNDS [--files N]]
//
// --files adds N unrelated modules and a git repository, to time the host's search.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import react from '@vitejs/plugin-react';
import vue from '@vitejs/plugin-vue';
import { chromium } from 'playwright-core';
import { createServer } from 'vite';

const { positionals, values: options } = parseArgs({
  allowPositionals: true,
  options: { time: { type: 'string' }, picture: { type: 'string' }, files: { type: 'string' } },
});
const [copyback, framework] = [path.resolve(positionals[0]), positionals[1]];
const tools = path.dirname(fileURLToPath(import.meta.url));
const host = path.join(tools, `node_modules/@impeccable/cli-${process.platform}-${process.arch}/bin/impeccable`);
const component = { react: 'src/App.jsx', vue: 'src/App.vue' }[framework];
const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'overlay-')));
const env = {
  ...process.env,
  // The host's default mode may start an LLM program.
  IMPECCABLE_LIVE_COPY_AGENT: 'chat',
  IMPECCABLE_NO_TELEMETRY: '1',
  IMPECCABLE_NO_UPDATE_CHECK: '1',
};
const cleanups = [() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 })];
const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
const staged = () => JSON.parse(read('.impeccable/live/pending-manual-edits.json')).entries;
let printed = '';

async function until(what, test) {
  for (const end = Date.now() + 60_000; !(await test()); await sleep(10)) {
    assert(Date.now() < end, `gave up waiting for ${what}; copyback printed:\n${printed}`);
  }
}

function start(program, args) {
  const child = spawn(program, args, { cwd: root, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  cleanups.push(() => child.kill() && ended);
  return child;
}

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const programs = ['chromium', 'chromium-browser'].flatMap((name) => folders.map((it) => path.join(it, name)));
  return programs.find((it) => fs.existsSync(it)) ?? assert.fail('chromium is not on the path');
}

async function open() {
  fs.cpSync(path.join(tools, '../fixtures/live', framework), root, { recursive: true });
  fs.symlinkSync(path.join(tools, 'node_modules'), path.join(root, 'node_modules'));
  execFileSync(copyback, ['init'], { cwd: root });
  start(copyback, ['live']).stdout.on('data', (text) => (printed += text));
  const port = await freePort();
  start(host, ['live-server', `--port=${port}`]).stdout.resume();
  await until('the host', () => printed.includes('Connected'));
  execFileSync(host, ['live-inject', '--port', String(port)], { cwd: root, env });

  const vite = await createServer({
    root,
    configFile: false,
    logLevel: 'error',
    cacheDir: path.join(root, '.vite'),
    optimizeDeps: { entries: ['index.html'] },
    plugins: [{ react, vue }[framework]({ exclude: /\/(\.vite|node_modules)\// })],
    server: { host: '127.0.0.1', port: await freePort(), fs: { allow: [root, tools] } },
  });
  cleanups.push(() => vite.close());
  await vite.listen();

  const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-quic'] });
  cleanups.push(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 900, height: 380 } });
  page.on('dialog', (dialog) => dialog.accept());
  await page.goto(vite.resolvedUrls.local[0]);
  return page;
}

/** Picks an element, retypes its text and saves, all with the mouse and the keyboard. */
async function retype(page, oldText, newText) {
  const leaf = page.getByText(oldText, { exact: true });
  await leaf.waitFor();
  const toggle = page.locator('#impeccable-live-pick-toggle');
  if ((await toggle.getAttribute('data-active')) !== 'true') await toggle.click();
  await page.keyboard.press('Escape');
  if ((await toggle.getAttribute('data-active')) !== 'true') await toggle.click();
  await leaf.hover();
  await leaf.click();
  await page.getByRole('button', { name: 'Edit copy' }).click();
  await page.locator('[contenteditable=true]').first().click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type(newText);
  await Promise.all([
    page.waitForResponse((response) => response.request().method() === 'POST' && response.url().includes('stash')),
    page.getByRole('button', { name: 'Save', exact: true }).click(),
  ]);
}

async function apply(page) {
  const mark = printed.length;
  await page.getByRole('button', { name: /^Apply \d+ copy edit/ }).click();
  await until('the Apply to end', () => / in \d+ ms/.test(printed.slice(mark)));
  assert.deepEqual(staged(), []);
}

/** A heading in the component, an item of a list in a module, and a text that the host cannot see. */
async function check(page) {
  const edits = [
    [component, 'Community garden', 'Allotments & orchard'],
    ['src/beds.js', 'Beans', 'Sweet peas'],
    ['src/en.json', 'Open until dusk', 'Open all day'],
  ];
  const expected = edits.map(([file, oldText, newText]) => read(file).replace(oldText, newText));
  for (const [, oldText, newText] of edits) await retype(page, oldText, newText);
  assert.equal(staged().length, edits.length);
  const before = await page.screenshot({ animations: 'disabled' });
  await apply(page);

  assert.deepEqual(edits.map(([file]) => read(file)), expected);
  assert.match(printed, /applied {2}"Community garden" → "Allotments & orchard"\n/);
  assert.match(printed, /applied {2}"Open until dusk" → "Open all day": after the Apply/);
  // Typing changed the page too. Only after a reload does it show the source.
  await until('the page to show the source', async () => {
    await page.reload().catch(() => {});
    const shown = await page.locator('main').innerText();
    return edits.every(([, , newText]) => shown.includes(newText));
  });
  return before;
}

function enlarge(count) {
  fs.mkdirSync(path.join(root, 'src/more'));
  for (let n = 0; n < count; n++) fs.writeFileSync(path.join(root, `src/more/m${n}.js`), `export const n = ${n};\n`);
  execFileSync('git', ['init', '--quiet'], { cwd: root });
}

/** From the request that the click sends to the changed file, split into the two programs' shares. */
async function time(page, rounds) {
  await page.addInitScript(() => {
    const send = window.fetch;
    window.fetch = (url, ...rest) => {
      if (String(url).includes('manual-edit-commit')) sessionStorage.clicked = Date.now();
      return send(url, ...rest);
    };
  });
  const rows = [];
  let text = 'Allotments & orchard';
  for (let round = 0; round < rounds; round++) {
    await page.reload();
    await retype(page, text, (text = `Garden ${round}`));
    // The file system stamps each step, so no observer's delay is counted.
    const stamp = (file) => fs.statSync(path.join(root, file)).mtimeMs;
    await apply(page);
    const clicked = Number(await page.evaluate(() => sessionStorage.clicked));
    const own = Number(printed.match(/ in (\d+) ms\n$/)[1]);
    const verdict = stamp('.impeccable/live/pending-manual-edits.json') - clicked;
    const source = stamp(component) - clicked;
    rows.push({ clickToSource: source, host: source - own, copyback: own, clickToVerdict: verdict });
  }
  const median = (key) => Math.round(rows.map((row) => row[key]).sort((a, b) => a - b)[rounds >> 1]);
  console.log(JSON.stringify(Object.fromEntries(Object.keys(rows[0]).map((key) => [key, median(key)]))));
}

/** The page just before the click, above what `copyback live` printed after it. */
async function picture(page, before, file) {
  const sheet = await page.context().browser().newPage({ viewport: { width: 900, height: 100 } });
  await sheet.setContent(`<body style="margin:0;background:#16191d;color:#d8dee4">
    <img style="display:block" src="data:image/png;base64,${before.toString('base64')}">
    <pre style="margin:0;padding:16px;font-size:12px;line-height:1.6;white-space:pre-wrap"></pre>`);
  const text = `$ copyback live\n${printed.slice(printed.indexOf('applied'))}`;
  await sheet.locator('pre').evaluate((pre, text) => (pre.textContent = text), text);
  await sheet.screenshot({ path: file, fullPage: true });
}

try {
  const page = await open();
  const before = await check(page);
  if (options.picture) await picture(page, before, options.picture);
  if (options.files) enlarge(Number(options.files));
  if (options.time) await time(page, Number(options.time));
} finally {
  for (const cleanup of cleanups.reverse()) await cleanup();
}

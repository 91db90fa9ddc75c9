// What a person sees and does in the overlay, on small pages.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { after, test } from 'node:test';
import { spread } from '../../src/editor/overlay/spread.js';
import { Person, Project, eventually, freePort, launch } from './harness.js';

const browser = await launch();
after(() => browser.close());

/**
 * A test on a site of these files, or of this one page. The console must stay clean.
 * With `serve`, the site has a server of its own.
 */
function scene(name, files, steps, { serve, ...options } = {}) {
  test(name, async (context) => {
    const project = new Project(typeof files === 'string' ? { 'index.html': `<!doctype html>\n${files}` } : files);
    context.after(() => project.remove());
    const args = [];
    let server;
    if (serve) {
      server = http.createServer((request, response) => serve(project, request, response.setHeader('content-type', 'text/html; charset=utf-8')));
      await once(server.listen(await freePort(), '127.0.0.1'), 'listening');
      context.after(() => server.close().closeAllConnections());
      args.push(`127.0.0.1:${server.address().port}`);
    }
    const person = await Person.at(browser, options);
    context.after(() => person.page.context().close());
    await person.open(await project.start(...args));
    const wrote = (...lines) => eventually(() => assert.deepEqual(project.addedLines().map((line) => line.replace('index.html: ', '')), lines));
    await steps({ person, project, server, wrote, page: person.page, keys: person.keys });
    assert.deepEqual(person.complaints, []);
  });
}

test('a retyped text is shared out among its nodes', () => {
  const shared = (parts, text) => spread(parts, text, parts.map((part) => part.startsWith('*') || !/[a-z]/.test(part)));
  assert.deepEqual(shared(['see ', '*this', ' now'], 'do read *this'), ['do read ', '*this', '']);
  assert.deepEqual(shared(['3', ' cups'], '3 big mugs'), ['3', ' big mugs']);
  assert.deepEqual(shared(['cups: ', '1'], '12 mugs: 1'), ['12 mugs: ', '1']);
  assert.deepEqual(shared(['hello', ' '], 'hi there '), ['hi there', ' ']);
  assert.deepEqual(shared(['*a', ' and b'], 'none'), ['', 'none']);
});

scene('a click edits in place, and the page does not get it', `<a href="/away" onclick="document.title = 'clicked'">Tea</a>\n<p>Cake</p>`, async ({ person, page, keys, wrote }) => {
  const [before, url] = [await page.locator('a').boundingBox(), page.url()];
  await person.click('a');
  assert.deepEqual(await page.locator('a').boundingBox(), before);
  await keys.press('Control+A');
  assert.equal(await page.evaluate(() => String(getSelection())), 'Tea');
  await keys.type('Mate');
  await keys.press('Escape');
  await person.reads('a', 'Tea');

  await person.click('a');
  await keys.press('End');
  await keys.type(' for two xx');
  await keys.press('Control+Backspace');
  await keys.press('Control+Z');
  for (const key of ['Backspace', 'Backspace', 'Backspace']) await keys.press(key);
  await person.click('p');
  await person.typeOver('Pie');
  await wrote(`<a href="/away" onclick="document.title = 'clicked'">Tea for two</a>`, '<p>Pie</p>');
  assert.deepEqual([await page.title(), page.url(), await page.locator('[contenteditable]').count()], ['', url, 0]);
});

scene('a phrase keeps its tags, its icon and its badge', `<p><svg width="9" height="9"></svg> Read <a href="/a">the rules</a> and <b>go</b>. <span style="display: inline-block">New</span></p>`, async ({ person, keys, wrote }) => {
  await person.click('p');
  await keys.press('Control+A');
  await keys.press('Delete');
  await keys.type('Know the rules, then go!');
  await keys.press('Enter');
  await person.idle();
  await person.retype('a', 'our rules');
  await wrote('<p><svg width="9" height="9"></svg> Know <a href="/a">our rules</a>, then <b>go</b>! <span style="display: inline-block">New</span></p>');
  await person.button('Changes').click();
  await eventually(async () => assert.equal(await person.button('Undo').locator('xpath=ancestor::article').count(), 2));
});

scene('input methods, pasted markup, right-to-left text and text-transform', `<h1 style="text-transform: uppercase">Quiet hours</h1>\n<p dir="rtl">שלום עולם</p>\n<h2>Menu</h2>\n<button disabled>Wait</button>`, async ({ person, page, keys, wrote }) => {
  await page.evaluate(async () => {
    window.node = document.querySelector('h2').firstChild;
    const blob = (text, type) => ({ [type]: new Blob([text], { type }) });
    await navigator.clipboard.write([new ClipboardItem({ ...blob('<b>and</b><br>days', 'text/html'), ...blob(' and\ndays', 'text/plain') })]);
  });
  await person.click('h1');
  for (const key of ['End', 'Control+V', 'Control+B', 'Enter']) await keys.press(key);
  await person.idle();
  await person.click('p');
  await keys.press('End');
  await keys.insertText(' יפה');
  await keys.press('Enter');
  await person.idle();

  await person.click('h2');
  await keys.press('Control+A');
  const session = await page.context().newCDPSession(page);
  for (const text of ['お', 'おちゃ']) await session.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
  await session.send('Input.insertText', { text: 'お茶' });
  await keys.press('Enter');
  await person.idle();
  await person.retype('button', 'Hold on');
  await wrote('<h1 style="text-transform: uppercase">Quiet hours and days</h1>', '<p dir="rtl">שלום עולם יפה</p>', '<h2>お茶</h2>', '<button disabled>Hold on</button>');
  assert(await page.evaluate(() => window.node.isConnected && window.node.data === 'お茶'));
}, { permissions: ['clipboard-read', 'clipboard-write'] });

scene('a locked text says why before anything is typed, and a wish is kept', `<p></p><script>document.querySelector('p').textContent = new Date(0).toISOString()</script>`, async ({ person, page, project }) => {
  await person.point('p');
  await person.overlay.locator('.tag[data-state=locked]').waitFor();
  await person.click('p');
  await person.sees('This text is locked');
  assert.equal(await page.locator('[contenteditable]').count(), 0);
  await person.button('Suggest new words').click();
  await person.typeOver('<img src=x onerror=alert(1)>');
  await person.sees('Not saved');
  await person.reads('p', '1970-01-01T00:00:00.000Z');

  await project.stop();
  await project.start();
  await person.button('Changes').click();
  await person.sees('Needs a developer');
  await person.sees('<img src=x onerror=alert(1)>');
  assert.equal(await person.overlay.locator('img').count(), 0);
  const [download] = await Promise.all([page.waitForEvent('download'), person.button('Save as a batch').click()]);
  assert.equal(JSON.parse(fs.readFileSync(await download.path(), 'utf8')).entries[0].ops[0].newText, '<img src=x onerror=alert(1)>');
  // The first request after the restart had the old token.
  person.complaints = person.complaints.filter((complaint) => !/403|ERR_CONNECTION_REFUSED/.test(complaint));
});

const TWINS = `<p></p>
<script type="module">
  const morning = 'Closed';
  const evening = 'Closed';
  document.querySelector('p').innerHTML = \`<b>\${location.search ? morning : evening}</b>\`;
</script>`;

scene('twins are shown with their lines, and one is chosen', TWINS, async ({ person, keys, wrote }) => {
  await person.click('b');
  await person.sees("const morning = 'Closed';");
  await person.button('Change index.html:4').click();
  await keys.type('Open');
  await keys.press('Enter');
  await wrote("const morning = 'Open';");
});

scene('the page tells twins apart where nobody chooses', TWINS, async ({ person, wrote }) => {
  await person.retype('b', 'Open');
  await person.sees('Saved to');
  await wrote("const evening = 'Open';");
});

scene('the person is asked about twins that the page cannot tell apart', TWINS, async ({ person, project, wrote }) => {
  await person.retype('b', 'Open');
  await person.sees('Which one is it?');
  await wrote();
  await person.button('Change index.html:5').click();
  await wrote("const evening = 'Open';");
  assert.match(project.read('index.html'), /morning = 'Closed'/);
}, { serve: (_, request, response) => response.end(request.headers['sec-fetch-dest'] === 'iframe' ? '<!doctype html><h1>Once only</h1>' : '<!doctype html><p><b>Closed</b></p>') });

const CATALOGS = {
  'package.json': '{ "dependencies": { "react": "19", "react-i18next": "15" } }',
  'src/App.jsx': `import { useTranslation } from 'react-i18next';
export default function App() {
  const { t } = useTranslation();
  return <main><h1>{t('title')}</h1><p>{t('hours')}</p><input placeholder={t('search')} /></main>;
}`,
  'src/locales/en.json': '{\n"title": "Tea room",\n"hours": "Open all day",\n"search": "Search"\n}',
  'src/locales/de.json': '{\n"title": "Teestube",\n"search": "Suchen"\n}',
};
const inEnglish = { serve: (_, __, response) => response.end('<!doctype html><div id="root"><main><h1>Tea room</h1><p>Open all day</p><input placeholder="Search"></main></div>') };

scene('a message is shown in each language, and saved as one edit', CATALOGS, async ({ person, keys, wrote }) => {
  const german = person.overlay.getByRole('textbox', { name: 'German' });
  await person.click('h1');
  await german.waitFor();
  await keys.press('Control+A');
  await keys.type('Tea house');
  await keys.press('Tab');
  await person.typeOver('Das "Teehaus"');
  const titles = ['src/locales/de.json: "title": "Das \\"Teehaus\\"",', 'src/locales/en.json: "title": "Tea house",'];
  await wrote(...titles);

  await person.click('input');
  await german.fill('Finden');
  await keys.press('Enter');
  await wrote(titles[0], 'src/locales/de.json: "search": "Finden"', titles[1]);
  await person.button('Changes').click();
  await person.overlay.locator('article', { hasText: 'Teestube' }).getByRole('button', { name: 'Undo' }).click();
  await wrote('src/locales/de.json: "search": "Finden"');
}, inEnglish);

scene('a page that falls back to another language says so before anything is typed', CATALOGS, async ({ person, page }) => {
  await person.open(`${page.url()}de/`);
  await person.click('p');
  await person.sees(/has no .?de.? translation.*src\/locales\/en.json/);
  await person.sees('Not translated into German');
}, inEnglish);

const NAMED = { 'index.html': '<!doctype html>\n<title>Acme</title>\n<h1>Welcome to Acme</h1>\n<a href="/Acme">About Acme</a>', 'about.html': '<p>Acme is small.</p>' };

scene('a changed name is renamed everywhere, as it was reviewed', NAMED, async ({ person, wrote }) => {
  await person.retype('h1', 'Welcome to Zenith');
  await person.overlay.getByRole('status').getByRole('button', { name: 'Rename 3 more…' }).waitFor();
  await person.button('Changes').click();
  await person.overlay.getByRole('dialog', { name: 'Changes' }).getByRole('button', { name: 'Rename 3 more…' }).click();
  await person.sees('about.html:1');
  await person.sees('Left as it is in 1 place');
  await wrote('<h1>Welcome to Zenith</h1>');
  await person.button('Rename in 3 places').click();
  await person.reads('a', 'About Zenith');
  await wrote('about.html: <p>Zenith is small.</p>', '<title>Zenith</title>', '<h1>Welcome to Zenith</h1>', '<a href="/Acme">About Zenith</a>');
});

scene('a text that only a trial can settle is checked in the logged-in browser', { 'views.py': 'def home():\n    return page(title="Your orders", hint="Never shown")\n' }, async ({ person, page, wrote }) => {
  await page.context().addCookies([{ name: 'user', value: 'ada', url: page.url() }]);
  await person.reload();
  await person.point('h1');
  await person.sees('will be checked');
  await person.retype('h1', 'All your orders');
  await wrote('views.py: return page(title="All your orders", hint="Never shown")');

  await person.retype('p', 'Shown after all');
  await person.sees('Not saved');
  await person.reads('p', 'Never shown');
  await wrote('views.py: return page(title="All your orders", hint="Never shown")');
}, {
  serve(project, request, response) {
    const title = request.headers.cookie ? project.read('views.py').match(/title="(.*?)"/)[1] : 'Log in';
    response.setHeader('x-frame-options', 'DENY').end(`<!doctype html><h1>${title}</h1><p>Never shown</p>`);
  },
});

scene('a trial waits for a text that the app fetches late', { 'views.py': 'TITLE = "Your orders"\n' }, async ({ person, wrote }) => {
  await person.reads('h1', 'Your orders');
  await person.retype('h1', 'All your orders');
  await wrote('views.py: TITLE = "All your orders"');
  await person.sees('Saved to');
}, {
  serve(project, _, response) {
    const title = project.read('views.py').match(/".*"/)[0];
    response.end(`<!doctype html><h1></h1><script>setTimeout(() => (document.querySelector('h1').textContent = ${title}), 2000)</script>`);
  },
});

const MENUS = `<button id="open" onclick="document.querySelector('dialog').showModal()">Open</button>
<button id="more" popovertarget="menu">More</button>
<div id="menu" popover><p>Settings</p></div>
<dialog closedby="any"><h2>Are you sure?</h2></dialog>
<script>for (const type of ['pointerdown', 'click', 'focusout', 'keydown']) addEventListener(type, () => document.title += '.', { passive: true })</script>`;

scene('Browse opens menus and dialogs, which stay open and can be edited', MENUS, async ({ person, page, keys, wrote }) => {
  await person.button('Browse').click();
  await page.click('#more');
  await person.overlay.and(page.locator('#menu > *')).waitFor({ state: 'attached' });
  const heard = await page.title();
  await person.button('Edit').click();
  await person.click('#menu p');
  await person.typeOver('Options');
  await person.button('Browse').click();
  assert(await page.isVisible('#menu'));
  assert.equal(await page.title(), heard);

  await keys.press('Escape');
  await page.click('#open');
  await person.button('Changes').click();
  await person.sees('Options');
  await person.altClick('h2');
  await keys.press('Escape');
  await person.retype('h2', 'Really?');
  assert(await page.isVisible('dialog'));
  await wrote('<div id="menu" popover><p>Options</p></div>', '<dialog closedby="any"><h2>Really?</h2></dialog>');
});

scene('fields, images, icon buttons and the head', `<title>Tea room</title>\n<meta name="description" content="Tea all day">\n<input placeholder="Search">\n<img alt="A pot" width="40" height="40">\n<button aria-label="Shut"><svg width="20" height="20"></svg></button>`, async ({ person, page, keys, wrote }) => {
  await person.retype('input', 'Find');
  await person.retype('img', 'A "big" pot');
  await person.retype('button', 'Close it');
  await person.button('Page').click();
  await keys.type('s');
  await keys.press('Tab');
  await person.typeOver('Tea all night');
  await wrote('<title>Tea rooms</title>', '<meta name="description" content="Tea all night">', '<input placeholder="Find">', `<img alt='A "big" pot' width="40" height="40">`, '<button aria-label="Close it"><svg width="20" height="20"></svg></button>');
  assert.equal(await page.title(), 'Tea rooms');
});

scene('Changes undoes, redoes and commits, and the scroll position holds', `<div style="height: 3000px"></div>\n<h1>Tea</h1>\n<p>Cake</p>\n<!-- draft -->`, async ({ person, page, project, wrote }) => {
  await person.retype('h1', 'Chai');
  await person.retype('p', 'Pie');
  const scrolled = await page.evaluate(() => scrollY);
  await person.button('Changes').click();
  const first = person.overlay.locator('article', { hasText: 'Chai' });
  await first.getByRole('button', { name: 'Undo' }).click();
  await wrote('<p>Pie</p>');
  await person.reads('h1', 'Tea');
  await first.getByRole('button', { name: 'Redo' }).click();
  await person.reads('h1', 'Chai');
  await eventually(async () => assert.equal(await page.evaluate(() => scrollY), scrolled));
  await first.locator('summary').click();
  await person.sees('+ <h1>Chai</h1>');

  assert.equal(await person.overlay.getByText('Committed').count(), 0);
  project.replace('index.html', 'draft', 'my own work');
  await person.overlay.getByRole('textbox', { name: 'New branch' }).fill('words');
  await person.button('Commit 2 edits').click();
  await person.sees(/Committed \w+ on words/);
  await wrote('<!-- my own work -->');
  assert.match(project.git('log', '-1', '--format=%B'), /"Tea" → "Chai"/);
});

scene('all can be done by keyboard, and every control has a name', `<h1>Tea</h1>\n<a href="/away">Cake</a>\n<p>Pie</p>`, async ({ person, keys, wrote }) => {
  for (const key of ['Tab', 'Enter']) await keys.press(key);
  await person.typeOver('Scones');
  for (const key of ['Alt+Shift+E', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await keys.press(key);
  await keys.type('Chai');
  for (const key of ['Tab', 'Tab']) await keys.press(key);
  await person.typeOver('Tart');
  await wrote('<h1>Chai</h1>', '<a href="/away">Scones</a>', '<p>Tart</p>');
  for (const key of ['Alt+Shift+E', 'Tab', 'Tab', 'Tab', 'Enter']) await keys.press(key);
  await person.sees('Commit 3 edits');
  assert.doesNotMatch(await person.overlay.ariaSnapshot(), /- (button|textbox|dialog|link)(:|$| \[)/m);
});

scene('what is being typed outlasts a reload', '<h1>Tea</h1>', async ({ person, page, keys, wrote }) => {
  await person.click('h1');
  await keys.press('End');
  await keys.type(' for');
  await person.reload();
  await page.locator('h1[contenteditable]').waitFor();
  await keys.type(' two');
  await keys.press('Enter');
  await wrote('<h1>Tea for two</h1>');
});

const HOSTILE = `<style>
  * { font: 40px serif !important; color: red !important; direction: rtl }
  body > * { display: block; margin: 9px; opacity: 0.5 } body > :last-child { margin-bottom: 90px }
  ::backdrop { background: red } .toolbar, button { display: none !important }
</style><p>Tea</p><h2>Cake</h2>`;

scene('no style leaks either way, and the layout stays', HOSTILE, async ({ person, page }) => {
  const font = await person.button('Edit').evaluate((button) => getComputedStyle(button).fontSize);
  assert.equal(font, '13px');
  const layout = () => JSON.stringify([document.styleSheets.length, ...['html', 'p', 'h2'].map((tag) => document.querySelector(tag).getBoundingClientRect())]);
  const bare = await page.context().newPage();
  await bare.setContent(`<!doctype html>${HOSTILE}`);
  assert.equal(await page.evaluate(layout), await bare.evaluate(layout));
  assert.deepEqual([await person.overlay.count(), await page.locator('script').count()], [1, 0]);
});

for (const policy of ["default-src 'none'; require-trusted-types-for 'script'", "script-src 'nonce-a' 'strict-dynamic'; style-src 'none'"]) {
  const html = `<meta http-equiv="Content-Security-Policy" content="${policy}">\n<h1>Tea</h1>\n<script>document.title = 'ran'</script>`;
  scene(`it works under ${policy}, which still holds`, html, async ({ person, page, wrote }) => {
    await person.retype('h1', 'Chai');
    await wrote('<h1>Chai</h1>');
    assert.equal(await page.title(), '');
    person.complaints = person.complaints.filter((complaint) => !/inline script/.test(complaint));
  }, { serve: (project, _, response) => response.setHeader('content-security-policy', policy).end(project.read('index.html')) });
}

scene('the page comes back by itself after the server was down', '<h1>Tea</h1>', async ({ person, page, server }) => {
  const { port } = server.address();
  server.close().closeAllConnections();
  await page.reload();
  await person.reads('h1', 'Waiting for the site');
  server.listen(port, '127.0.0.1');
  await person.reads('h1', 'Tea');
  person.complaints = person.complaints.filter((complaint) => !/502/.test(complaint));
}, { serve: (project, _, response) => response.end(project.read('index.html')) });

scene('another site can neither write nor frame the editor', '<h1>Tea</h1>', async ({ page, server }) => {
  const [editor, other] = [page.url(), await page.context().newPage()];
  await other.goto(`http://127.0.0.1:${server.address().port}/`);
  const asked = (url) => fetch(url, { method: 'POST' }).then((response) => response.text(), () => 'blocked');
  assert.equal(await other.evaluate(asked, `${editor}__copyback/api/token`), 'blocked');
  await other.setContent(`<iframe src="${editor}"></iframe>`, { waitUntil: 'networkidle' });
  assert.deepEqual(await Promise.all(['h1', 'copyback-editor'].map((tag) => other.frameLocator('iframe').locator(tag).count())), [1, 0]);
}, { serve: (project, _, response) => response.setHeader('access-control-allow-origin', '*').end(project.read('index.html')) });

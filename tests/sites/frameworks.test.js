// One page, written for each framework and served by its own dev server.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Person, Project, eventually, freePort, launch } from './harness.js';

const vite = (port) => ['vite', 'dev', '--port', port];
const SITES = {
  static: { page: 'index.html' },
  react: { command: vite, page: 'src/App.jsx', lanes: 'src/lanes.js', laps: 'src/App.jsx', isHot: true, keepsState: true },
  vue: { command: vite, page: 'src/App.vue', lanes: 'src/lanes.js', laps: 'src/App.vue', isHot: true, keepsState: true },
  next: { command: (port) => ['next', 'dev', '-H', '127.0.0.1', '-p', port], page: 'app/page.jsx', lanes: 'app/lanes.js', laps: 'app/laps.jsx', isHot: true, keepsState: true, hasForm: true },
  sveltekit: { command: vite, page: 'src/routes/+page.svelte', lanes: 'src/lib/lanes.js', laps: 'src/routes/+page.svelte', isHot: true, hasForm: true },
  astro: { command: (port) => ['astro', 'dev', '--port', port], page: 'src/pages/index.astro', lanes: 'src/lanes.js', isHot: true },
  flask: { command: (port) => ['flask', 'run', '--debug', '--port', port], page: 'templates/home.html', hasForm: true },
};

const browser = await launch();
after(() => browser.close());

for (const [name, site] of Object.entries(SITES)) {
  test(name, async (context) => {
    const project = new Project(`../fixtures/editor/${name}`);
    context.after(() => project.remove());
    const address = await project.start(...(site.command ? ['--', ...site.command(await freePort())] : []));
    const person = await Person.at(browser);
    context.after(() => person.page.close());
    const { page, keys } = person;

    /** A dev server reloads its first page as it likes, so each edit starts on one that stands still. */
    const settled = async () => {
      await eventually(async () => {
        // Playwright never sees the network go idle if a reload cuts in, so this must time out.
        await page.goto(address, { waitUntil: 'networkidle', timeout: 15_000 });
        await person.button('Browse').click();
      });
      if (site.laps) await eventually(async () => (await page.click('button:has-text("Laps")'), assert.doesNotMatch(await page.textContent('main button'), /: 0/)));
    };
    /** Changes the address by hand. A watcher drops a change that closely follows another, so it is saved until it shows. */
    const moveTo = async (place) => {
      await eventually(async () => {
        project.replace(site.page, /By the \w+/.exec(project.read(site.page))[0], place);
        if (!site.isHot) await person.reload();
        await page.locator('address', { hasText: place }).waitFor({ timeout: 10_000 });
      });
      await person.reads('address', place);
    };
    await settled();
    person.complaints.length = 0;
    await settled();

    await person.button('Edit').click();
    const asked = page.waitForRequest('**/api/verdicts');
    await person.point('h1');
    const hints = (await asked).postDataJSON().view.elements.flatMap((element) => element.hint?.file ?? []);
    assert.deepEqual(hints.map((file) => file.slice(-site.page.length)), site.isHot ? [site.page] : []);
    await person.sees(`${site.page}:`);
    await person.click('h1');
    await person.typeOver('Swim under the sky');
    await person.reads('h1', 'Swim under the sky');
    await eventually(() => assert.deepEqual(project.addedLines(), [`${site.page}: <h1>Swim under the sky</h1>`]));

    await settled();
    await person.reads('h1', 'Swim under the sky');
    await person.retype('#rule', 'Learn the pool rules well, then dive in.');
    await eventually(() => assert.match(project.read(site.page), /Learn the <a href="\/rules">pool rules<\/a> well, then <b>dive in<\/b>\./));
    await person.reads('#rule', 'Learn the pool rules well, then dive in.');

    await settled();
    await person.retype('li:nth-child(2)', 'Fast lane');
    await eventually(() => assert.match(project.read(site.lanes ?? site.page), /Slow lane[^]*Fast lane/));

    if (site.laps) {
      await settled();
      const laps = Number((await page.textContent('main button')).match(/\d+/)[0]);
      await person.altClick('main button');
      await keys.press('Home');
      await keys.type('All my ');
      const hotUpdate = page.waitForResponse((response) => !response.url().includes('/__copyback/'));
      await keys.press('Enter');
      await hotUpdate;
      await eventually(() => assert.match(project.read(site.laps), />All my Laps swum: \{/));
      // Once a later change has arrived by hot reload, so has this one.
      await moveTo('By the lake');
      if (site.keepsState) await person.reads('main button', `All my Laps swum: ${laps}`);
      await page.click('main button');
      await person.reads('main button', `All my Laps swum: ${site.keepsState ? laps + 1 : 1}`);
    }

    await settled();
    await moveTo('By the river');

    if (site.hasForm) {
      await settled();
      await page.click('input[type=submit]');
      await page.waitForURL((url) => url.origin === new URL(address).origin && url.searchParams.has('booked'));
    }
    assert.deepEqual(person.complaints, []);
  });
}

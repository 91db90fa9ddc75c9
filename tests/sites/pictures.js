// Takes a picture of each state of the editor on the example site: light, dark, and 390 px wide.
//
//   node tests/sites/pictures.js FOLDER [LOOK…]
//
// `light-readme.png` is `docs/editor.png`.
import path from 'node:path';
import { Person, Project, launch } from './harness.js';

const LOOKS = {
  light: { viewport: { width: 1100, height: 660 }, deviceScaleFactor: 1.5 },
  dark: { viewport: { width: 1100, height: 660 }, colorScheme: 'dark' },
  narrow: { viewport: { width: 390, height: 720 } },
};
const TWINS = `<p id="note"></p>
<script type="module">
  const morning = 'Closed today';
  const evening = 'Closed today';
  document.querySelector('#note').innerHTML = \`<b>\${new Date().getHours() < 12 ? morning : evening}</b>\`;
</script>`;

const TRANSLATED = {
  'locales/en.json': '{ "post": "Free delivery in town" }',
  'locales/de.json': '{ "post": "Kostenlose Lieferung in der Stadt" }',
  'locales/fr.json': '{ "post": "Livraison gratuite en ville" }',
  'locales/pl.json': '{ "other": "Inne" }',
  'post.js': `import words from './locales/en.json' with { type: 'json' };
document.querySelector('#post').textContent = words.post;`,
};

const [folder, ...looks] = process.argv.slice(2);
const browser = await launch();
for (const [look, options] of Object.entries(LOOKS).filter(([look]) => !looks.length || looks.includes(look))) {
  const project = new Project('../../examples/shop');
  try {
    const person = await Person.at(browser, options);
    const take = async (name, sign) => {
      await person.sees(sign);
      await person.page.screenshot({ path: path.join(folder, `${look}-${name}.png`), caret: 'initial' });
    };
    const address = await project.start();
    await person.open(address);
    await person.button('Changes').click();
    await take('empty', 'No changes yet');
    await person.button('Close').click();
    await person.point('h1');
    await take('pointed', 'index.html:');
    await person.retype('h1', 'Plants that outlive you');
    await take('saved', 'Saved to');
    await person.retype('li:nth-child(3) .stock', 'Back in April');
    await person.button('Changes').click();
    await person.click('li h2');
    await person.keys.press('End');
    await person.keys.type(', tall');
    await person.overlay.locator('.toast').waitFor({ state: 'detached' });
    await take('readme', 'Renames a key');
    await person.keys.press('Enter');
    await person.idle();
    await person.button('Close').click();
    // On a phone, the toolbar stands over the last line.
    await person.page.evaluate(() => {
      document.body.style.paddingBottom = '160px';
      scrollTo(0, document.body.scrollHeight);
    });
    await person.point('#today');
    await take('pointed-locked', /ask a developer|Change it there/);
    await person.click('#today');
    await take('locked', 'This text is locked');
    await person.button('Suggest new words').click();
    await person.typeOver('a fine day');
    await take('refused', 'Not saved');
    await person.button('OK').click();
    await person.click('input');
    await take('fields', 'Placeholder');
    await person.button('Page').click();
    await take('page', 'Description');
    await person.button('Changes').click();
    await person.button('Undo').last().click();
    await person.overlay.locator('article:not(.wish) summary').first().click();
    await take('changes', 'Undone');
    await person.button('Close').click();
    Object.entries(TRANSLATED).forEach(([file, text]) => project.write(file, text));
    project.replace('index.html', '<ul id="shelf">', `${TWINS}<p id="post"></p><script type="module" src="post.js"></script><ul id="shelf">`);
    await person.reload();
    await person.click('#note b');
    await take('twins', 'Choose one');
    await person.keys.press('Escape');
    await person.click('#post');
    await take('languages', 'German');
    await person.keys.press('Escape');
    await person.retype('header strong', 'Ledge');
    await take('offer', /Rename \d+ more/);
    await person.overlay.getByRole('button', { name: /Rename/ }).click();
    await take('rename', 'everywhere');
  } finally {
    await project.remove();
  }
}
await browser.close();

// The benchmark's page loads: until the app's heading shows, straight from its dev server and
// through the editor, in turns. Each figure is a median.
import { Project, freePort, launch } from './harness.js';

const [WARM_UP_RUNS, RUNS] = [3, 15];
const SITES = {
  'Vite, React': ['react', (port) => ['vite', '--host', '127.0.0.1', '--port', port]],
  Next: ['next', (port) => ['next', 'dev', '-H', '127.0.0.1', '-p', port]],
};

/** Runs in the page. */
function noteWhenShown() {
  window.shown = new Promise((resolve) => {
    const look = () => (document.readyState === 'complete' && document.querySelector('h1') ? resolve(performance.now()) : setTimeout(look));
    look();
  });
}

const browser = await launch();
for (const [name, [fixture, command]] of Object.entries(SITES)) {
  const project = new Project(`../fixtures/editor/${fixture}`);
  try {
    const port = await freePort();
    const proxied = await project.start('--', ...command(port));
    const times = new Map([Object.assign(new URL(proxied), { port }).href, proxied].map((url) => [url, []]));
    const page = await browser.newPage();
    await page.addInitScript(noteWhenShown);
    for (let run = 0; run < WARM_UP_RUNS + RUNS; run++) {
      for (const [url, figures] of times) {
        await page.goto(url, { waitUntil: 'networkidle', timeout: 0 });
        figures.push(await page.evaluate(() => window.shown));
      }
    }
    const [direct, through] = [...times.values()].map((figures) => figures.slice(WARM_UP_RUNS).sort((a, b) => a - b)[Math.floor(RUNS / 2)]);
    console.log(`  ${name.padEnd(24)} ${through.toFixed(1).padStart(8)} ms   ${(through / direct).toFixed(2)} times direct (${direct.toFixed(1)} ms)`);
    await page.close();
  } finally {
    await project.remove();
  }
}
await browser.close();

// `node render.js RENDERER`: reads a JSON list of documents, and prints the HTML of each, or null.
import { readFileSync } from 'node:fs';

const load = async (name) => (await import(name)).default;
const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

async function remark(...plugins) {
  const { unified } = await import('unified');
  const names = ['remark-parse', ...plugins, 'remark-rehype', 'rehype-stringify'];
  const processor = unified().use(await Promise.all(names.map(load)));
  return async (source) => String(await processor.process(source));
}

async function mdx(format, remarkPlugins) {
  const { evaluate } = await import('@mdx-js/mdx');
  const html = (child) => (typeof child === 'string' ? escaped(child) : child.html);
  const jsx = (tag, { children = [] }) => {
    const inside = [children].flat().map(html).join('');
    return { html: `<${tag}>${inside}</${tag}>` };
  };
  const options = { format, remarkPlugins, Fragment: 'main', jsx, jsxs: jsx };
  return async (source) => (await evaluate(source, options)).default({}).html;
}

async function astro(...plugins) {
  const { createMarkdownProcessor } = await import('@astrojs/markdown-remark');
  const remarkPlugins = await Promise.all(plugins.map(load));
  const processor = await createMarkdownProcessor({ syntaxHighlight: false, remarkPlugins });
  return async (source) => (await processor.render(source)).code;
}

/** Docusaurus shows a bare directive that nothing handles as it was written. */
function restoreDirectives(node) {
  if (node.type === 'textDirective' && !node.children.length && !Object.keys(node.attributes).length) {
    Object.assign(node, { type: 'text', value: `:${node.name}` });
  }
  node.children?.forEach(restoreDirectives);
}

const RENDERERS = {
  astro,
  'astro with plugins': () => astro('remark-math', 'remark-directive'),
  mdx: () => mdx('mdx', []),
  'nuxt content': () => remark('remark-gfm', 'remark-mdc', 'remark-emoji'),
  remark,
  async docusaurus() {
    const plugins = await Promise.all(['remark-directive', 'remark-emoji', 'remark-gfm'].map(load));
    return mdx('mdx', [...plugins, () => restoreDirectives]);
  },
  async vitepress() {
    const { createMarkdownRenderer } = await import('vitepress');
    const { createSSRApp } = await import('vue');
    const { renderToString } = await import('vue/server-renderer');
    const markdown = await createMarkdownRenderer('.');
    return (source) => renderToString(createSSRApp({ template: `<div>${markdown.render(source)}</div>` }));
  },
  async mdsvex() {
    const { compile } = await import('mdsvex');
    const { parse } = await import('svelte/compiler');
    const html = (node) =>
      node.type === 'Text' ? escaped(node.data) : `<${node.name}>${node.fragment.nodes.map(html).join('')}</${node.name}>`;
    return async (source) => parse((await compile(source)).code, { modern: true }).fragment.nodes.map(html).join('');
  },
  async marked() {
    return (await import('marked')).parse;
  },
  async 'yaml 1.1'() {
    const [jsYaml, { parse }] = await Promise.all([load('js-yaml'), import('yaml')]);
    return (source) => {
      const [one, other] = [jsYaml.load(source), parse(source, { version: '1.1' })];
      return one.text === other.text ? `<p>${escaped(one.text)}</p>` : null;
    };
  },
};

const render = await RENDERERS[process.argv[2]]();
const pages = [];
for (const source of JSON.parse(readFileSync(0, 'utf8'))) {
  pages.push(await Promise.resolve(source).then(render).catch(() => null));
}
process.stdout.write(JSON.stringify(pages));

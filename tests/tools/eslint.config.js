// Paths are from the repository's root, where `npm run lint` starts ESLint.
import js from '@eslint/js';
import globals from 'globals';

export default [
  // Corpus cases and fixtures are other people's projects in miniature: input, and at times wrong
  // on purpose.
  { ignores: ['**/target/', 'corpus/', 'fuzz/corpus/', '**/fixtures/', '**/.work/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['src/**', 'examples/shop/**'], languageOptions: { globals: globals.browser } },
  // Its text is sent to a page as it is.
  { files: ['**/read-page.js'], languageOptions: { sourceType: 'script' } },
  // Tests hand functions to the browser.
  { files: ['tests/**'], languageOptions: { globals: globals.browser } },
];

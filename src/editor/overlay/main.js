// The overlay. `docs/editor.md` says what it does.

import { refreshChanges } from './changes.js';
import { keepDraft, resumeDraft } from './editing.js';
import { rememberMarks } from './hints.js';
import { mount } from './host.js';
import { listen } from './input.js';
import { resumeSaves } from './saving.js';

listen();
addEventListener('pagehide', keepDraft);
await mount();
rememberMarks();
resumeSaves();
resumeDraft();
refreshChanges();

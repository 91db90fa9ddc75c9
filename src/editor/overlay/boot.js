// The one script that the proxy puts into a page. It leaves no trace there for hydration to trip on,
// does only what must come before the app, and fetches the overlay once the site has loaded.
{
  /** A picture that never arrives must not keep the overlay away. */
  const LONGEST_WAIT_MS = 1500;
  const EVENTS = `pointerdown mousedown pointerup mouseup click dblclick touchstart touchend dragstart wheel
    keydown keypress keyup beforeinput input change paste cut copy drop
    compositionstart compositionupdate compositionend focus blur focusin focusout`.split(/\s+/);

  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  script.remove();

  const boot = async () => {
    /** @type {typeof import('./main.js') | undefined} */
    let overlay;
    // The first listener can keep an event from all of the page's.
    for (const type of EVENTS) {
      addEventListener(type, (event) => overlay?.route(event), { capture: true, passive: type === 'wheel' || type.startsWith('touch') });
    }
    await new Promise((parsed) => document.addEventListener('readystatechange', parsed, { once: true }));
    // Astro's toolbar is about to take these off.
    const marks = [...document.querySelectorAll('[data-astro-source-loc]')].map((element) => ({
      element,
      file: element.getAttribute('data-astro-source-file'),
      place: element.getAttribute('data-astro-source-loc'),
    }));
    await new Promise((start) => {
      addEventListener('load', () => setTimeout(start));
      setTimeout(start, LONGEST_WAIT_MS);
    });
    overlay = await import(new URL('main.js', script.src).href);
    overlay?.start(marks);
  };
  // In a frame, another site could steer a person's clicks onto the editor.
  if (window === window.top) boot();
}

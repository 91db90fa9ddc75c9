// The one script that the proxy puts into a page. It leaves no trace there for hydration to trip on.
{
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  script.remove();
  // In a frame, another site could steer a person's clicks onto the editor.
  if (window === window.top) import(new URL('main.js', script.src).href);
}

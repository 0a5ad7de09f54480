// Bundled by test/ui/fast-ink.test.ts, once with the substitutes and once without.
import { Writable } from 'node:stream';
import { Box, render, Text, Transform } from 'ink';
import { createElement } from 'react';

export { default as stringWidth } from 'string-width';

const numbered = (line, index) => `${index}${line}`;

function elementOf({ text, inner, isNumbered, children, ...props }) {
  if (children) return createElement(Box, props, ...children.map(elementOf));
  const element = createElement(Text, props, text, inner && elementOf(inner));
  return isNumbered ? createElement(Transform, { transform: numbered }, element) : element;
}

/** The frame of each scene, drawn one after another by one app. */
export function draw(scenes, columns) {
  let frame;
  const stdout = Object.assign(new Writable(), { columns, write: (text) => (frame = text) });
  const app = render(null, { stdout, debug: true, patchConsole: false });
  const frames = scenes.map((scene) => (app.rerender(elementOf(scene)), frame));
  app.unmount();
  return frames;
}

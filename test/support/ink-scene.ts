// Bundled by test/ui/fast-ink.test.ts, once with the substitutes and once without.
import { Box, renderToString, Text, Transform } from 'ink';
import { createElement } from 'react';

export { default as stringWidth } from 'string-width';

const numbered = (line, index) => `${index}${line}`;

function elementOf({ text, isNumbered, children, ...props }) {
  if (children) return createElement(Box, props, ...children.map(elementOf));
  const element = createElement(Text, props, text);
  return isNumbered ? createElement(Transform, { transform: numbered }, element) : element;
}

export const draw = (scene, columns) => renderToString(elementOf(scene), { columns });

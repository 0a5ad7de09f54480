import { projectFile } from '../../src/core/config/schema.js';

/** A list may be written as a single item, so each item's schema appears twice. This moves it to `definitions`. */
function withDefinitions(schema) {
  const definitions = new Map();
  const root = JSON.parse(JSON.stringify(schema), (_, part) => {
    if (!part?.then?.items) return part;
    const text = JSON.stringify(part.else);
    if (!definitions.has(text)) definitions.set(text, `item${definitions.size + 1}`);
    const item = { $ref: `#/definitions/${definitions.get(text)}` };
    return { ...part, then: { ...part.then, items: item }, else: item };
  });
  return {
    ...root,
    definitions: Object.fromEntries([...definitions].map(([text, name]) => [name, JSON.parse(text)])),
  };
}

export const projectSchema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: '.leasemux.yaml',
  ...withDefinitions(projectFile.schema),
};

import { referencePage } from './page.js';
import { projectSchema } from './schema.js';

/** The text of each generated file, by its path. */
export const generatedFiles = () => ({
  'docs/reference.md': `${referencePage()}\n`,
  'schema.json': `${JSON.stringify(projectSchema, null, 2)}\n`,
});

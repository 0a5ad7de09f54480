import { count, name, text, toggle } from '../../config/validators.js';
import { freeText, operation, optional, required } from '../definition.js';
import { targetParameters } from './parameters.js';

export const searchOperations = {
  search: operation({
    summary: "Search every terminal's scrollback, and agents' conversations",
    example: "'connection refused' --in api",
    effect: 'read',
    callers: 'anyone',
    withoutStore: 'user',
    endsWithCaller: true,
    parameters: {
      text: required('<text>', name, 'the text to find; case matters only if it has a capital letter'),
      regex: optional('--regex', toggle, 'treat the text as a JavaScript regular expression'),
      in: optional('--in <target>', name, 'search only this workspace or terminal'),
      limit: optional('--limit <n>', count, 'stop after this many matches'),
    },
    load: async () => (await import('../../workspaces/search/search.js')).search,
  }),
  reveal: operation({
    summary: "Show a match of search in tmux's copy mode",
    example: null,
    effect: 'read',
    callers: 'user',
    withoutStore: 'user',
    parameters: {
      ...targetParameters,
      line: freeText(required(null, text, "the match's line")),
      linesFromEnd: required(null, count, 'how many lines followed it'),
    },
    load: async () => (await import('../../workspaces/search/reveal.js')).reveal,
  }),
};

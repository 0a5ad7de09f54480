// The `agents` section of the user's file. agents/rules.ts says what its words mean.
import * as kinds from './validators.js';
import { fields, list, requiredKey, refined, scalar } from './yaml-reader.js';

export const regionNames = ['title', 'screen', 'dialog', 'above', 'box', 'draft', 'below'] as const;
export const ruleStatuses = ['starting', 'working', 'blocked', 'idle', 'error'] as const;

function isPattern(source: string): boolean {
  try {
    new RegExp(source, 'mu');
    return source !== '';
  } catch {
    return false;
  }
}

const name = scalar(kinds.name);
const pattern = scalar(kinds.textThat('a JavaScript regular expression', isPattern));

const signFields = {
  region: scalar(kinds.oneOf(...regionNames)),
  from: pattern,
  lines: scalar(kinds.count),
  styled: scalar(kinds.toggle),
  match: pattern,
};

const sign = refined(fields(signFields), (given, path) => ({
  ...given,
  region: given.region ?? 'screen',
  match: requiredKey(given.match, path, 'match'),
}));

const statusRule = refined(
  fields({
    ...signFields,
    name,
    status: scalar(kinds.oneOf(...ruleStatuses)),
    unless: sign,
  }),
  (given, path) => ({
    ...given,
    name: given.name ?? path.join('.'),
    status: requiredKey(given.status, path, 'status'),
    region: given.region ?? 'screen',
    match: requiredKey(given.match, path, 'match'),
  }),
);

const inputBox = refined(
  fields({
    top: pattern,
    bottom: pattern,
    margin: pattern,
    placeholder: pattern,
    needs_cursor: scalar(kinds.toggle),
  }),
  ({ top, bottom, needs_cursor: needsCursor, ...rest }, path) => ({
    ...rest,
    top: requiredKey(top, path, 'top'),
    bottom: requiredKey(bottom, path, 'bottom'),
    needsCursor,
  }),
);

export const agent = fields({
  process: list(name),
  command: name,
  args: list(scalar(kinds.word)),
  prompt_flag: name,
  status: list(statusRule),
  input_box: inputBox,
  queued: sign,
});

import { dim, span } from '../components/spans.js';
import { step } from '../state/model.js';
import type { ModeDefinition } from './definition.js';

const MAX_QUEUED_KEYS = 4096;

export const busy: ModeDefinition<'busy'> = {
  guard: 'none',
  press: (state, mode, key) =>
    step(
      mode.queued.length < MAX_QUEUED_KEYS
        ? { ...state, mode: { ...mode, queued: [...mode.queued, key] } }
        : state,
    ),
  footer: (_, { label }) => [[span(` ${label}… `), dim(' esc stops waiting')]],
};

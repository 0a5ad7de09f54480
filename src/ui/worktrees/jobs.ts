// A check, a landing or a discard can take minutes, so keys do not wait for it. Its row shows that it is under way.
import type { Input, OperationName, Result } from '../../core/operations/table.js';
import { ACTIVE } from '../components/palette.js';
import { type Span, span } from '../components/spans.js';
import {
  browsing,
  type OnHost,
  type Request,
  type State,
  type Step,
  step,
  withNotice,
} from '../state/model.js';
import { pathKey } from './listing.js';

/** `name` is for messages, and includes the host. */
export type Checkout = OnHost<{ root: string; name: string }>;

export const jobAt = ({ jobs }: State, host: string | undefined, root: string | null) =>
  jobs.running.findLast(({ key }) => key === pathKey(host, root ?? ''));

export function jobMark(state: State, host: string | undefined, root: string | null): Span[] {
  const job = jobAt(state, host, root);
  return job ? [span(`● ${job.verb}`, { color: ACTIVE })] : [];
}

export function startJob<Name extends OperationName>(
  state: State,
  checkout: Checkout,
  verb: 'checking' | 'landing' | 'discarding' | 'restoring',
  call: { name: Name; input: Input<Name> },
  report: (state: State, result: Result<Name>, checkout: Checkout) => State,
): Step {
  const { host, root, name } = checkout;
  const job = { key: pathKey(host, root), verb, name };
  const label = `${verb.charAt(0).toUpperCase()}${verb.slice(1)} ${name}`;
  const jobs = { ...state.jobs, running: [...state.jobs.running, job] };
  return step(withNotice({ ...browsing(state), jobs }, `${label}…`), {
    kind: 'call',
    request: { ...call, host } as Request,
    // Calls with one subject take turns, and a discard must not wait for a check.
    subject: label,
    // Progress never replaces another message, or moves a box that the user is typing into.
    progress: (text) => (later) =>
      step(later.notice?.text.startsWith(label) ? withNotice(later, `${label}: ${text}`) : later),
    done: (result) => (later) => {
      const running = later.jobs.running.filter((other) => other !== job);
      const ended = { ...later, jobs: { running, finished: later.jobs.finished + 1 } };
      if (result) return step(report(ended, result as Result<Name>, checkout));
      // The cursor may be on another row by now.
      return step(withNotice(ended, `${label} stopped. ${ended.notice?.text ?? ''}`, 'error'));
    },
  });
}

// A check, a landing or a discard can take minutes, so keys do not wait for it. Its row shows its progress.
import type { Input, OperationName, Result } from '../../core/operations/table.js';
import { ACTIVE } from '../components/palette.js';
import { type Span, span } from '../components/spans.js';
import { browsing, type Request, type State, type Step, step, withNotice } from '../state/model.js';
import { pathKey } from './listing.js';

interface Job<Name extends OperationName> {
  root: string;
  /** The worktree's name in messages. */
  name: string;
  verb: 'checking' | 'landing' | 'discarding' | 'restoring';
  request: { name: Name; input: Input<Name>; host?: string };
  succeeded(state: State, result: Result<Name>): State;
}

export const jobAt = ({ jobs }: State, host: string | undefined, root: string | null) =>
  jobs.running.findLast(({ key }) => key === pathKey(host, root ?? ''));

export function jobMark(state: State, host: string | undefined, root: string | null): Span[] {
  const job = jobAt(state, host, root);
  return job ? [span(`● ${job.verb}`, { color: ACTIVE })] : [];
}

export function startJob<Name extends OperationName>(
  state: State,
  { root, name, verb, request, succeeded }: Job<Name>,
): Step {
  const job = { key: pathKey(request.host, root), verb };
  const label = `${verb.charAt(0).toUpperCase()}${verb.slice(1)} ${name}`;
  const jobs = { ...state.jobs, running: [...state.jobs.running, job] };
  return step(withNotice({ ...browsing(state), jobs }, `${label}…`), {
    kind: 'call',
    request: request as Request,
    // Calls with one subject take turns, and a discard must not wait for a check.
    subject: label,
    // An error that has arrived meanwhile matters more.
    progress: (text) => (later) =>
      step(later.notice?.tone === 'error' ? later : withNotice(later, `${label}: ${text}`)),
    done: (result) => (later) => {
      const running = later.jobs.running.filter((other) => other !== job);
      const ended = { ...later, jobs: { running, finished: later.jobs.finished + 1 } };
      return step(result ? succeeded(ended, result as Result<Name>) : ended);
    },
  });
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { randomFrom, seed } from '../random.js';

const PROCESSES = 32;
/** Counted in calls and not in time, so that a slow machine runs the same mix. */
const CALLS_PER_KILL = 6;

async function startWorker(world, actor) {
  const child = spawn(process.execPath, [`${import.meta.dirname}/worker.js`, actor], {
    env: world.env,
    cwd: world.home,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  world.cleanups.push(() => child.kill('SIGKILL'));
  child.stdin.on('error', () => {});
  const closed = once(child, 'close');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  await lines.next();
  return {
    child,
    closed,
    async ask(request) {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const { value } = await lines.next();
      return value?.endsWith('}') ? JSON.parse(value) : { cutOff: true };
    },
  };
}

/**
 * Has 32 processes make the calls that `nextRequest` chooses, and kills `kills` of them in the middle of one.
 * Returns every call with its `result`, its `error`, or `cutOff`.
 */
export async function runCrowd(world, kills, nextRequest) {
  const history = [];
  const lastDuration = new Map();
  let [killed, doomed] = [0, 0];

  async function make(worker, actor, request, random) {
    const call = { ...request, actor: request.byPerson ? 'you' : actor, began: performance.now() };
    history.push(call);
    const isDoomed = doomed < Math.min(kills, history.length / CALLS_PER_KILL) && random.chance(0.5);
    // Spread over the time that such a call takes just now, so that each of its steps can be the last.
    const delay = random.fraction() * (lastDuration.get(request.name) ?? 200);
    const timer = isDoomed && setTimeout(() => worker.child.kill('SIGKILL'), delay);
    if (isDoomed) doomed++;
    Object.assign(call, await worker.ask(request), { ended: performance.now() });
    clearTimeout(timer);
    if (call.cutOff && !worker.child.killed) throw new Error(`A worker died in ${request.name}.`);
    if (call.cutOff) killed++;
    else if (isDoomed) doomed--;
    if (!call.cutOff) lastDuration.set(request.name, call.ended - call.began);
    return call;
  }

  async function keepBusy(_, index) {
    const random = randomFrom(seed + index);
    const actor = `agent${index}`;
    let worker = await startWorker(world, actor);
    let previous;
    while (killed < kills) {
      const request = nextRequest({ random, previous, pid: worker.child.pid });
      previous = await make(worker, actor, request, random);
      if (worker.child.killed) worker = await startWorker(world, actor);
    }
    await make(worker, actor, nextRequest({ random, pid: worker.child.pid, isLast: true }), random);
    worker.child.stdin.end();
    await worker.closed;
  }

  await Promise.all(Array.from({ length: PROCESSES }, keepBusy));
  return history;
}

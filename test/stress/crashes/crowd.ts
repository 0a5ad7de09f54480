import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { randomFrom, seed } from '../random.js';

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
 * Gives each routine a process for its calls, and kills `kills` of the processes in the middle of a call.
 * `callsPerKill` paces the kills by calls and not by time, so that a slow machine runs the same mix.
 * Returns every call with its `result`, its `error`, or `cutOff`.
 */
export async function runCrowd(world, routines, { kills, callsPerKill }) {
  const history = [];
  const lastDuration = new Map();
  let [killed, doomed, hasFailed] = [0, 0, false];

  async function make(worker, actor, request, random) {
    const call = { ...request, actor: request.byPerson ? 'you' : actor, began: performance.now() };
    history.push(call);
    const isDoomed =
      doomed < Math.min(kills, history.length / callsPerKill) && random.chance(request.killChance ?? 0.5);
    // Spread over the time that such a call takes just now, so that each of its steps can be the last.
    const delay = random.fraction() * (lastDuration.get(request.name) ?? 200);
    const timer = isDoomed && setTimeout(() => worker.child.kill('SIGKILL'), delay);
    if (isDoomed) doomed++;
    Object.assign(call, await worker.ask(request), { ended: performance.now() });
    clearTimeout(timer);
    if (call.cutOff && !worker.child.killed) throw new Error(`A worker died in ${request.name}.`);
    if (call.cutOff) killed++;
    else if (isDoomed) doomed--;
    if (call.result) lastDuration.set(request.name, call.ended - call.began);
    return call;
  }

  async function run(routine, index) {
    const random = randomFrom(seed + index);
    const actor = `agent${index}`;
    let worker = await startWorker(world, actor);
    async function call(request) {
      const made = await make(worker, actor, request, random);
      if (worker.child.killed) worker = await startWorker(world, actor);
      return made;
    }
    try {
      await routine({
        call,
        random,
        index,
        pid: () => worker.child.pid,
        isOver: () => hasFailed || killed >= kills,
      });
    } catch (error) {
      hasFailed = true;
      throw error;
    }
    worker.child.stdin.end();
    await worker.closed;
  }

  await Promise.all(routines.map(run));
  return history;
}

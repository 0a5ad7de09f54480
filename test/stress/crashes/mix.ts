// What the crowd does. The sinks and shells of `main` stay throughout; jobs and workspaces come and go.
export const sinks = ['main:sink0', 'main:sink1', 'main:sink2'];
export const shells = ['main:shell0', 'main:shell1', 'main:shell2', 'main:shell3'];

/** Its child outlives a hangup, as one under nohup does. */
const job = ['sh', '-c', '(trap "" HUP; exec sleep 9999) & exec cat'];
/** More than a pipe is sure to take at once. */
const LONG_TEXT = 40_000;
const KEEP_EVERY = 8;

/** Names that are made, often twice at once, and later killed. A few are never killed. */
function turnover(prefix) {
  const living = [];
  let serial = 0;
  return {
    any: (random) => random.pick(living) ?? `${prefix}0`,
    toMake(random) {
      if (living.length > 5 || (living.length > 0 && random.chance(0.3))) return random.pick(living);
      if (++serial % KEEP_EVERY !== 0) living.push(`${prefix}${serial}`);
      return `${prefix}${serial}`;
    },
    toKill: (random) => (random.chance(0.7) ? living.shift() : living[0]) ?? `${prefix}0`,
  };
}

export function createMix(world) {
  const [jobs, workspaces] = [turnover('main:job'), turnover('work')];
  let serial = 0;
  const leasable = (random) => random.pick([...sinks, ...shells, jobs.any(random)]);

  const open = ({ random }) => {
    const subject = workspaces.toMake(random);
    return { name: 'open', input: { dir: world.dir(subject) }, byPerson: true, makes: subject };
  };
  const launch = ({ random }) => {
    if (random.chance(0.25))
      return { name: 'launch', input: { target: `${workspaces.any(random)}:job`, program: job } };
    const target = jobs.toMake(random);
    return { name: 'launch', input: { target, program: job }, makes: target };
  };
  const kill = ({ random }) => {
    const target = random.pick([jobs, workspaces]).toKill(random);
    return { name: 'kill', input: { target }, byPerson: true, removes: target };
  };
  const send = ({ random }, target = random.chance(0.15) ? jobs.any(random) : random.pick(sinks)) => {
    const id = `send${serial++}`;
    const padding = sinks.includes(target) && random.chance(0.1) ? LONG_TEXT : 20;
    // One write. A separate Enter would follow after a pause, in which the sender may be killed.
    const input = { target, text: `<${id} ${'='.repeat(padding)}>\r`, enter: false };
    return { name: 'send', input, operationId: id };
  };
  const run = ({ random }, target = random.pick(shells)) => {
    const id = `run${serial++}`;
    return { name: 'run', input: { target, command: `echo ${id} | tee -a ~/ran` }, operationId: id };
  };
  const acquire = ({ random, pid }, ttl = '2s') => ({
    name: 'lease.acquire',
    // One kind ends only with its process, and the other only with its time.
    input: {
      target: leasable(random),
      ...(random.chance(0.5) ? { pid, ttl: '1h' } : { ttl }),
      ...(random.chance(0.3) && { wait: '1s' }),
    },
  });
  const take = ({ random }) => ({ name: 'lease.take', input: { target: leasable(random) }, byPerson: true });
  const release = (target, byPerson) => ({ name: 'lease.release', input: { target }, byPerson });

  function asHolder(turn, target, fence) {
    if (turn.random.chance(0.1))
      return { name: 'lease.handoff', input: { target, to: 'absent', ttl: '1s' }, holds: target };
    const request = (shells.includes(target) ? run : send)(turn, target);
    return { ...request, input: { ...request.input, fence }, holds: target };
  }

  const weights = [
    [open, 6],
    [launch, 8],
    [kill, 12],
    [send, 30],
    [run, 15],
    [acquire, 4],
    [take, 1],
  ];
  const choices = weights.flatMap(([choice, weight]) => Array(weight).fill(choice));

  function nextRequest(turn) {
    const { name, input, operationId, byPerson, holds, result, cutOff } = turn.previous ?? {};
    if (cutOff && operationId) return { name, input, operationId, holds, isRetry: true };
    if (holds) return release(holds);
    if (name === 'lease.take' || (name === 'lease.release' && cutOff)) return release(input.target, byPerson);
    if (name === 'lease.acquire' && result?.lease) return asHolder(turn, input.target, result.lease.fence);
    return turn.random.pick(choices)(turn);
  }

  return async ({ call, random, pid, isOver }) => {
    let previous;
    while (!isOver()) previous = await call(nextRequest({ random, previous, pid: pid() }));
    // Everyone walks away from a lease, so that some are sure to be held when nobody is left to look.
    await call(acquire({ random, pid: pid() }, '8s'));
  };
}

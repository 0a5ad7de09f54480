// One contestant of the race: a writer or a taker. It reports on stdout when the stop file appears.
import { existsSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { createAuthority } from '../../dist/index.js';

const [name, target, stopFile] = process.argv.slice(2);
const isTaker = name.startsWith('taker');
const authority = createAuthority(isTaker ? {} : { actor: name });
const report = { delivered: [], refused: [], unexpected: [] };
let serial = 0;

function expectRefusal(error) {
  if (!['lease_held', 'lease_lost'].includes(error.code))
    report.unexpected.push(`${error.code}: ${error.message}`);
  return null;
}

async function write(fence) {
  const text = `<${name} ${fence} ${serial++} ${'='.repeat(40)}>`;
  const result = await authority.call('send', { target, text, fence }).catch(expectRefusal);
  report[result ? 'delivered' : 'refused'].push(text);
  return result !== null;
}

while (!existsSync(stopFile)) {
  const move = isTaker
    ? authority.call('lease.take', { target })
    : authority.call('lease.acquire', { target, wait: '3s' });
  const { lease } = (await move.catch(expectRefusal)) ?? {};
  if (!lease) continue;
  // Two at a time, so that one is always between its check and its write when the fence moves.
  for (let round = 0; round < (isTaker ? 1 : 12); round++) {
    const written = await Promise.all([write(lease.fence), write(lease.fence)]);
    if (written.includes(false)) break;
  }
  await authority.call('lease.release', { target }).catch(expectRefusal);
  if (isTaker) await pause(800 + Math.random() * 1200);
}
console.log(JSON.stringify(report));

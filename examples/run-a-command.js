// Opens the current directory, leases a shell in it, and runs a command there.
import { createAuthority, isFailure } from 'leasemux';

const authority = createAuthority({ actor: 'example' });
try {
  const { workspace } = await authority.call('open', { dir: '.' });
  const target = `${workspace.name}:example`;
  await authority.call('launch', { target });
  const { lease } = await authority.call('lease.acquire', { target, pid: process.pid });

  const { output, exitCode } = await authority.call('run', {
    target,
    command: 'echo hello from $PWD',
    fence: lease?.fence,
  });
  console.log(`${output.trim()} (exit ${exitCode})`);
  await authority.call('kill', { target });
} catch (error) {
  if (!isFailure(error)) throw error;
  console.error(`${error.code}: ${error.message} ${error.hint}`);
  process.exitCode = 1;
} finally {
  await authority.close();
}

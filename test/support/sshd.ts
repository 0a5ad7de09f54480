import { mkdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { userInfo } from 'node:os';
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { processTree, sendSignal } from '../../src/core/system/terminate.js';
import { lmxArgv, World } from './world.js';

export const SSHD = '/usr/sbin/sshd';

const listen = (server) =>
  new Promise((listening) => server.listen(0, '127.0.0.1', () => listening(server.address().port)));

async function freePort() {
  const server = createServer();
  const port = await listen(server);
  await new Promise((closed) => server.close(closed));
  return port;
}

/** A relay in front of sshd, with which a test cuts or freezes a host's connections. */
async function startRelay(world, port) {
  const sockets = new Set();
  const relay = {
    connections: 0,
    isFrozen: false,
    isDown: false,
    cut: () => sockets.forEach((socket) => socket.destroy()),
  };
  const server = createServer((near) => {
    if (relay.isDown) return void near.destroy();
    relay.connections++;
    const far = connect(port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('data', (data) => relay.isFrozen || to.write(data));
      from.on('error', () => {}).on('close', () => to.destroy());
    }
  });
  world.cleanups.push(() => {
    server.close();
    relay.cut();
  });
  return Object.assign(relay, { port: await listen(server) });
}

/** A real sshd on loopback with keys of its own, and an `ssh` on PATH that reads only the test's config. */
export async function startSshd(world) {
  const folder = world.dir('ssh');
  for (const key of ['host', 'user', 'stranger'])
    await world.start(['ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', `${folder}/${key}`]);
  const port = await freePort();
  const settings = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${folder}/host`,
    `AuthorizedKeysFile ${folder}/user.pub`,
    'PidFile none',
    'StrictModes no',
    'UsePAM no',
    'PermitUserRC no',
    'PasswordAuthentication no',
    `SetEnv HOME=${folder}`,
  ];
  // sshd insists on this folder when it runs as root.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const sshd = world.start([SSHD, '-D', '-e', '-f', world.write('ssh/sshd_config', settings.join('\n'))]);
  world.cleanups.unshift(() =>
    processTree([sshd.child.pid]).forEach(({ pid }) => sendSignal(pid, 'SIGKILL')),
  );
  await expect.poll(() => sshd.output.stderr).toContain('listening');

  world.write('ssh/known_hosts', `known ${world.readFile('ssh/host.pub')}`);
  world.write('ssh/.bashrc', "printf 'noise from an rc file'\n");
  world.program('ssh', `exec ${findProgram('ssh', process.env)} -F ${folder}/config "$@"`);

  /** Adds a host, which is a world of its own behind this sshd. */
  return async function addHost(name, { alias = 'known', key = 'user', lmx } = {}) {
    const remote = new World();
    world.cleanups.push(() => remote.close());
    const relay = await startRelay(world, port);
    const lines = [
      `HostName 127.0.0.1`,
      `Port ${relay.port}`,
      `User ${userInfo().username}`,
      `HostKeyAlias ${alias}`,
      `IdentityFile ${folder}/${key}`,
      'IdentitiesOnly yes',
      'IdentityAgent none',
      `UserKnownHostsFile ${folder}/known_hosts`,
      'GlobalKnownHostsFile none',
    ];
    world.write('ssh/config', `${world.readFile('ssh/config')}Host ${name}\n${lines.join('\n')}\n`);
    const variables = Object.entries(remote.env).map(([variable, value]) => `'${variable}=${value}'`);
    const start = remote.program(
      'start',
      `cd ${remote.home}; exec env -i ${variables.join(' ')} ${lmxArgv.join(' ')} "$@"`,
    );
    await world.lmx('host', 'add', name, '--lmx', lmx ?? start);
    return Object.assign(remote, { relay, starter: start });
  };
}

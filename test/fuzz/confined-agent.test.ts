// What a sandboxed agent can send to the processes outside: bytes on the MCP socket, and the content of its login.
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { refreshedLogin } from '../../src/core/profiles/sandbox/login-copy.js';
import { createService } from '../../src/core/system/socket-service.js';
import { exchange, serve } from '../support/servers.js';
import { anyText, check, jsonWith, mutated, soup } from './inputs.js';

test("whatever a client sends is its server's input, and never its arguments or environment", async () => {
  const ended = new AbortController();
  onTestFinished(() => ended.abort());
  const argv = ['sh', '-c', 'printf "%s " "$*" "$SCOPE"; exec cat', 'sh', '--as', 'bot'];
  const port = await serve(
    createService({ socket: '', argv, cwd: '/', env: { SCOPE: 'own' } }, ended.signal),
  );
  const claims = soup(['--as', 'you', 'SCOPE=', '{"id":1}', '$(true)', ' ', '\n']);
  const bytes = fc
    .oneof(claims, fc.uint8Array({ maxLength: 200_000, size: 'max' }))
    .map((given) => Buffer.from(given));
  await check(
    bytes,
    async (sent) =>
      expect(await exchange(port, sent, { end: true })).toBe(`--as bot own ${sent.toString('latin1')}`),
    20,
  );
});

test("whatever a sandbox writes to its login, the user's keeps its fields and gains none", async () => {
  const original = '{ "token": "a", "account": { "id": 1 } }\n';
  const json = jsonWith(['token', 'account', 'command'], ['a', 'b']).map((value) => JSON.stringify(value));
  await check(fc.oneof(json, mutated(fc.constant(original), anyText), anyText), (copy) => {
    const login = JSON.parse(refreshedLogin(original, copy));
    expect(Object.keys(login)).toEqual(['token', 'account']);
    expect(Object.values(login)).not.toContain(null);
  });
  expect(refreshedLogin(original, original.replace('"a"', '"b"'))).toContain('"token": "b"');
  expect(refreshedLogin(original, '{"token":')).toBe(original);
});

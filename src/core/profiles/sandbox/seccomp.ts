import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { randomHex } from '../../system/digest.js';

/** One classic BPF instruction. A jump is given as the number of instructions to skip. */
type Instruction = readonly [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];

export const filteredArchitectures: readonly string[] = ['x64', 'arm64'];

// A 64-bit kernel also accepts 32-bit system calls, which have different numbers.
const conventions = {
  x64: { id: 0xc000003e, ioctl: 16, clone: 56, unshare: 272 },
  ia32: { id: 0x40000003, ioctl: 54, clone: 120, unshare: 310 },
  arm64: { id: 0xc00000b7, ioctl: 29, clone: 220, unshare: 97 },
  arm: { id: 0x40000028, ioctl: 54, clone: 120, unshare: 337 },
};
const CLONE3 = 435;
const X32_CALL = 0x40000000;
const TIOCSTI = 0x5412;
const TIOCLINUX = 0x541c;
const CLONE_NEWUSER = 0x10000000;

// Offsets into seccomp_data. Only the low 32 bits of an argument are read: the kernel ignores the rest of an
// ioctl request.
const fields = { call: 0, convention: 4, firstArgument: 16, secondArgument: 24 };

const load = (field: keyof typeof fields): Instruction => [0x20, 0, 0, fields[field]];
const returnAction = (action: number): Instruction => [0x06, 0, 0, action];
const when =
  (code: number) =>
  (operand: number, ...body: Instruction[]): Instruction[] => [[code, 0, body.length, operand], ...body];
const ifEqual = when(0x15);
const ifHasBit = when(0x45);

const allow = returnAction(0x7fff0000);
const notPermitted = returnAction(0x00050001);
const notImplemented = returnAction(0x00050026);

// Input injected into a terminal would bypass the gate, and a program outside the sandbox could read it.
const denyInputInjection = [
  load('secondArgument'),
  ...ifEqual(TIOCSTI, notPermitted),
  ...ifEqual(TIOCLINUX, notPermitted),
  allow,
];

// In a new namespace a process could rename our mount points: the kernel protects them only in their own
// namespace.
const denyUserNamespace = [load('firstArgument'), ...ifHasBit(CLONE_NEWUSER, notPermitted), allow];

function seccompProgram(): Buffer {
  const instructions = [
    load('convention'),
    ...Object.values(conventions).flatMap(({ id, ioctl, clone, unshare }) =>
      ifEqual(
        id,
        load('call'),
        ...ifHasBit(X32_CALL, notImplemented),
        ...ifEqual(ioctl, ...denyInputInjection),
        ...ifEqual(clone, ...denyUserNamespace),
        ...ifEqual(unshare, ...denyUserNamespace),
        // seccomp cannot read clone3's flags. ENOSYS makes the C library fall back to clone.
        ...ifEqual(CLONE3, notImplemented),
        allow,
      ),
    ),
    notImplemented,
  ];
  const program = Buffer.alloc(instructions.length * 8);
  instructions.forEach(([code, skipIfTrue, skipIfFalse, operand], index) => {
    program.writeUInt16LE(code, index * 8);
    program.writeUInt8(skipIfTrue, index * 8 + 2);
    program.writeUInt8(skipIfFalse, index * 8 + 3);
    program.writeUInt32LE(operand, index * 8 + 4);
  });
  return program;
}

/** Writes the file atomically, because another launch may be reading it. */
export function writeSeccompProgram(path: string): void {
  const temporary = `${path}.${randomHex(8)}`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(temporary, seccompProgram(), { mode: 0o600 });
  renameSync(temporary, path);
}

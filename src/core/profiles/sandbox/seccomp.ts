import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { randomHex } from '../../system/digest.js';

/** One instruction of classic BPF. A jump counts the instructions that it skips. */
type Instruction = readonly [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];

export const filteredArchitectures: readonly string[] = ['x64', 'arm64'];

// A 64-bit kernel also takes the calls of its 32-bit relative, under other numbers.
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

// Offsets into seccomp_data. Of an argument we read the low half: the kernel ignores the rest of a request.
const fields = { call: 0, convention: 4, firstArgument: 16, secondArgument: 24 };

const load = (field: keyof typeof fields): Instruction => [0x20, 0, 0, fields[field]];
const answer = (action: number): Instruction => [0x06, 0, 0, action];
const when =
  (code: number) =>
  (operand: number, ...body: Instruction[]): Instruction[] => [[code, 0, body.length, operand], ...body];
const ifEqual = when(0x15);
const ifHasBit = when(0x45);

const allow = answer(0x7fff0000);
const notPermitted = answer(0x00050001);
const notImplemented = answer(0x00050026);

// What is pushed into a terminal's input passes no gate, and may be read by a program outside.
const refuseTyping = [
  load('secondArgument'),
  ...ifEqual(TIOCSTI, notPermitted),
  ...ifEqual(TIOCLINUX, notPermitted),
  allow,
];

// The kernel refuses to rename a mount point only in the namespace where it is one.
const refuseUserNamespace = [load('firstArgument'), ...ifHasBit(CLONE_NEWUSER, notPermitted), allow];

function seccompProgram(): Buffer {
  const instructions = [
    load('convention'),
    ...Object.values(conventions).flatMap(({ id, ioctl, clone, unshare }) =>
      ifEqual(
        id,
        load('call'),
        ...ifHasBit(X32_CALL, notImplemented),
        ...ifEqual(ioctl, ...refuseTyping),
        ...ifEqual(clone, ...refuseUserNamespace),
        ...ifEqual(unshare, ...refuseUserNamespace),
        // A filter cannot read its flags. On this answer the C library falls back to clone.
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

/** By rename, because another launch may be reading it. */
export function writeSeccompProgram(path: string): void {
  const draft = `${path}.${randomHex(8)}`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(draft, seccompProgram(), { mode: 0o600 });
  renameSync(draft, path);
}

// Loaded on first use: node:crypto costs milliseconds that `lmx ls` should not pay.
const crypto = () => process.getBuiltinModule('node:crypto');

export function randomHex(digits: number): string {
  return crypto().randomBytes(digits).toString('hex').slice(0, digits);
}

export function hashHex(content: string | Uint8Array, digits: number): string {
  return crypto().createHash('sha256').update(content).digest('hex').slice(0, digits);
}

export const randomUuid = (): string => crypto().randomUUID();

import type { Call } from '../context.js';
import type { Profile } from '../store/profile-format.js';
import type { Violation } from './commands/check.js';
import { runScript } from './scripts.js';

const POLICY_TIMEOUT_MS = 10_000;

/** What a policy script gets on stdin. */
export interface PolicyRequest {
  actor: string;
  action: 'run' | 'send' | 'launch' | 'explain';
  terminal: string;
  workspace: string;
  cwd: string;
  command: string;
}

/** Nothing, a word, or `{"verdict": WORD, "reason": TEXT}`. Null for nonsense. */
export function parseAnswer(output: string): { verdict: 'allow' | 'ask' | 'deny'; reason?: string } | null {
  const text = output.trim() || 'allow';
  let answer: { verdict?: unknown; reason?: unknown };
  try {
    answer = text.startsWith('{') ? (JSON.parse(text) as object) : { verdict: text };
  } catch {
    return null;
  }
  const { verdict, reason } = answer;
  if (verdict !== 'allow' && verdict !== 'ask' && verdict !== 'deny') return null;
  return { verdict, ...(typeof reason === 'string' && { reason: reason.slice(0, 500) }) };
}

/** A script can only object. One that fails, prints nonsense or is slow denies. */
export async function runPolicyScripts(
  call: Call,
  { layers }: Profile,
  request: PolicyRequest,
): Promise<Violation[]> {
  const consultations = layers.flatMap((layer, index) =>
    layer.policy.map(async (script): Promise<Violation[]> => {
      const input = `${JSON.stringify({ ...request, profile: layer.name })}\n`;
      const { status, stdout, timedOut } = await runScript(call, layer, script, {
        timeoutMs: POLICY_TIMEOUT_MS,
        input,
      });
      const fault = timedOut
        ? 'it gave no answer in 10 s'
        : status === 0
          ? 'its answer makes no sense'
          : `it failed with status ${status ?? 'unknown'}`;
      const { verdict, reason } = (status === 0 ? parseAnswer(stdout) : null) ?? {
        verdict: 'deny',
        reason: fault,
      };
      return verdict === 'allow'
        ? []
        : [
            {
              verdict,
              cause: 'rule',
              rule: `policy ${script}`,
              reason,
              command: request.command,
              layer: index,
            },
          ];
    }),
  );
  return (await Promise.all(consultations)).flat();
}

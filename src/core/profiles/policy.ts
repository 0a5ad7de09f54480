import type { Call } from '../context.js';
import { formatDuration } from '../format/duration.js';
import type { Profile } from '../store/profile-format.js';
import type { Violation } from './commands/check.js';
import { runScript } from './scripts.js';

const POLICY_TIMEOUT_MS = 10_000;

/** The JSON that a policy script receives on stdin. */
export interface PolicyRequest {
  actor: string;
  action: 'run' | 'send' | 'launch' | 'explain';
  terminal: string;
  workspace: string;
  cwd: string;
  command: string;
}

/**
 * Parses a script's output: empty, a verdict, or `{"verdict": WORD, "reason": TEXT}`. Null if it is invalid.
 */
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

/**
 * Scripts can only add violations. A script that fails, times out or prints invalid output denies the
 * command.
 */
export async function runPolicyScripts(
  call: Call,
  { layers }: Profile,
  request: PolicyRequest,
): Promise<Violation[]> {
  const results = layers.flatMap((layer, index) =>
    layer.policy.map(async (script): Promise<Violation[]> => {
      const input = `${JSON.stringify({ ...request, profile: layer.name })}\n`;
      const { status, stdout, timedOut } = await runScript(call, layer, script, {
        timeoutMs: POLICY_TIMEOUT_MS,
        input,
      });
      const failureReason = timedOut
        ? `it timed out after ${formatDuration(POLICY_TIMEOUT_MS)}`
        : status === 0
          ? 'its output is invalid'
          : `it failed with status ${status ?? 'unknown'}`;
      const { verdict, reason } = (status === 0 ? parseAnswer(stdout) : null) ?? {
        verdict: 'deny',
        reason: failureReason,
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
  return (await Promise.all(results)).flat();
}

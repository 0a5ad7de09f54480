import { stateLabel } from '../core/format/labels.js';
import { printable } from '../core/format/text.js';
import type { CommandSpec } from './command-spec.js';

export const statusCommand: CommandSpec<'status'> = {
  text(result) {
    const { agent, title, question, failure, ports, lastExitCode, exitCode, evidence } = result;
    // An older host omits some of these.
    const facts = {
      title,
      asks: question,
      'last line': failure?.line,
      ports: ports?.join(', '),
      'last exit status': failure || exitCode !== null ? null : lastExitCode?.toString(),
    };
    return [
      `${stateLabel(result, Date.now())}${agent ? ` (${agent})` : ''}`,
      ...Object.entries(facts).flatMap(([label, value]) => (value ? `  ${label}: ${value}` : [])),
      ...evidence.map(({ rule, region, text }) => `  ${rule}, in ${region}: ${text}`),
      ...(evidence.length === 0 ? ['  No rule matches the screen.'] : []),
    ]
      .map(printable)
      .join('\n');
  },
};

import { isFailure } from '../core/errors.js';
import { printable } from '../core/format/text.js';
import type { Authority } from '../core/operations/authority.js';
import type { CallOptions } from '../core/operations/definition.js';
import { type Input, type OperationName, operations, type Result } from '../core/operations/table.js';
import { PERSON, type TrustRequest } from '../core/types.js';
import { askYesNo, canAsk } from './input.js';
import { showWarnings } from './output.js';

export const commandList = (commands: string[]) =>
  commands.map((command) => `\n  ${printable(command)}`).join('');

/**
 * Calls the operation. If the project file is untrusted, asks the user, then retries with or without the
 * file.
 */
export async function callAskingForTrust<Name extends OperationName>(
  authority: Authority,
  name: Name,
  input: Input<Name>,
  options: CallOptions,
  mayAsk: boolean,
): Promise<Result<Name>> {
  try {
    return await authority.call(name, input, options);
  } catch (error) {
    const asks =
      mayAsk && isFailure(error, 'config_untrusted') && 'plain' in operations[name].parameters && canAsk();
    if (!asks || (await authority.actor()) !== PERSON) throw error;
    const { file, root, digest, commands } = error.details as TrustRequest;
    const isTrusted = await askYesNo(
      `${printable(file)} can run commands:${commandList(commands)}\nTrust it? If not, you get a plain shell.`,
    );
    if (isTrusted) showWarnings(await authority.call('trust', { dir: root, exact: true, digest }));
    return authority.call(name, { ...input, ...(!isTrusted && { plain: true }) }, options);
  }
}

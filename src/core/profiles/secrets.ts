import { locateIn } from '../config/project.js';
import type { SecretPointer } from '../config/schema.js';
import { readUserText } from '../config/user-text.js';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import type { Profile, ProfileLayer } from '../store/profile-format.js';
import { hashHex } from '../system/digest.js';
import { isFile, realPathOrNull } from '../system/files.js';
import { confinementOf } from './profile.js';
import { accessAt, isHiddenVariable } from './sandbox/confinement.js';
import { expandPatterns } from './sandbox/patterns.js';
import { runScript } from './scripts.js';

/** Long enough for the user to answer a password manager's prompt. */
const COMMAND_TIMEOUT_MS = 60_000;

// These variables would affect the programs that set up the sandbox.
const actsBeforeSandbox = /^(LD_|DYLD_|GCONV_PATH$|PATH$|IFS$|ENV$|BASH_ENV$|SHELLOPTS$|PS4$)/;

/** Rejects a secret pointer that is unsafe, or that lets a project read what the user's own profiles hide. */
async function requireAllowedSource(
  profile: Profile,
  layer: ProfileLayer,
  name: string,
  { from, ref = name }: SecretPointer,
): Promise<void> {
  if (actsBeforeSandbox.test(name)) {
    throw new LeasemuxError(
      'config_invalid',
      `The profile ${layer.name} cannot set ${name} from a secret pointer.`,
      'Give it a plain value.',
    );
  }
  if (layer.source !== 'project' || from === 'command') return;
  const userConfinement = confinementOf({
    ...profile,
    layers: profile.layers.filter(({ source }) => source !== 'project'),
  });
  const path = locateIn(layer.base, profile.home)(ref);
  if (
    from === 'env'
      ? !isHiddenVariable(userConfinement, ref)
      : accessAt(await expandPatterns(userConfinement), realPathOrNull(path) ?? path) !== 'none'
  )
    return;
  throw new LeasemuxError(
    'not_allowed',
    `The project's profile ${layer.name} reads ${name} from a source that your own profile hides.`,
    'Define it in your own leasemux.yaml.',
  );
}

async function fetchSecret(
  call: Call,
  profile: Profile,
  layer: ProfileLayer,
  name: string,
  { from, ref = name, key = name }: SecretPointer,
): Promise<string | undefined> {
  const withoutLineEnd = (text: string | null) => text?.replace(/\r?\n$/, '');
  const file = () => readUserText(locateIn(layer.base, profile.home)(ref));
  switch (from) {
    case 'env':
      return Object.hasOwn(call.env, ref) ? call.env[ref] : undefined;
    case 'file':
      return withoutLineEnd(file());
    case 'dotenv': {
      const { parse } = await import('dotenv');
      return new Map(Object.entries(parse(file() ?? ''))).get(key);
    }
    case 'command': {
      const { status, stdout } = await runScript(call, layer, ref, { timeoutMs: COMMAND_TIMEOUT_MS });
      return status === 0 ? withoutLineEnd(stdout) : undefined;
    }
  }
}

function sourceAdvice(
  { home }: Profile,
  { base }: ProfileLayer,
  name: string,
  { from, ref = name, key = name }: SecretPointer,
): string {
  if (from !== 'file' && from !== 'dotenv') return 'Check that source by hand';
  const path = locateIn(base, home)(ref);
  if (!isFile(path)) return `${path} does not exist. Create it or correct the ref`;
  return from === 'dotenv' ? `Set ${key} in ${path}` : `Check ${path}`;
}

export async function fetchSecrets(call: Call, profile: Profile): Promise<Map<string, string>> {
  const values = new Map<string, string>();
  for (const layer of profile.layers) {
    for (const [name, pointer] of layer.env) {
      if (typeof pointer === 'string') continue;
      await requireAllowedSource(profile, layer, name, pointer);
      const value = await fetchSecret(call, profile, layer, name, pointer);
      // The error omits the source's output, which may contain the secret.
      if (value === undefined || value.includes('\0')) {
        throw new LeasemuxError(
          'launch_failed',
          `The profile ${layer.name} could not get ${name} from ${pointer.from} ${pointer.ref ?? name}.`,
          `${sourceAdvice(profile, layer, name, pointer)}, and launch again.`,
        );
      }
      values.set(name, value);
    }
  }
  return values;
}

/** A hash that is long enough to detect changed values, but too short to recover them from. */
export const secretsFingerprint = (values: ReadonlyMap<string, string>) =>
  hashHex(JSON.stringify([...values]), 4);

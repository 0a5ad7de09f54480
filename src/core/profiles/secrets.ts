import { locateIn } from '../config/project.js';
import type { SecretPointer } from '../config/schema.js';
import { readUserText } from '../config/user-text.js';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import type { Profile, ProfileLayer } from '../store/profile-format.js';
import { hashHex } from '../system/digest.js';
import { realPathOrNull } from '../system/files.js';
import { confinementOf } from './profile.js';
import { accessAt, isHiddenVariable } from './sandbox/confinement.js';
import { expandPatterns } from './sandbox/patterns.js';
import { runScript } from './scripts.js';

/** Long enough for a password manager to ask. */
const COMMAND_TIMEOUT_MS = 60_000;

// These would act on the programs that set the sandbox up.
const actsBeforeSandbox = /^(LD_|DYLD_|GCONV_PATH$|PATH$|IFS$|ENV$|BASH_ENV$|SHELLOPTS$|PS4$)/;

/** A project's pointer may not fetch what the user's own profiles hide. */
async function checkReach(
  profile: Profile,
  layer: ProfileLayer,
  name: string,
  { from, ref = name }: SecretPointer,
): Promise<void> {
  if (actsBeforeSandbox.test(name)) {
    throw new LeasemuxError(
      'config_invalid',
      `The profile ${layer.name} cannot take ${name} from a pointer.`,
      'Give it a plain value.',
    );
  }
  if (layer.source !== 'project' || from === 'command') return;
  const users = confinementOf({
    ...profile,
    layers: profile.layers.filter(({ source }) => source !== 'project'),
  });
  const path = locateIn(layer.base, profile.home)(ref);
  if (
    from === 'env'
      ? !isHiddenVariable(users, ref)
      : accessAt(await expandPatterns(users), realPathOrNull(path) ?? path) !== 'none'
  )
    return;
  throw new LeasemuxError(
    'not_allowed',
    `The project's profile ${layer.name} takes ${name} from a place that the user's profile hides.`,
    "Define it in the user's own leasemux.yaml.",
  );
}

async function fetchOne(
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

export async function fetchSecrets(call: Call, profile: Profile): Promise<Map<string, string>> {
  const values = new Map<string, string>();
  for (const layer of profile.layers) {
    for (const [name, pointer] of layer.env) {
      if (typeof pointer === 'string') continue;
      await checkReach(profile, layer, name, pointer);
      const value = await fetchOne(call, profile, layer, name, pointer);
      // What the source printed is left out: it may hold the secret.
      if (value === undefined || value.includes('\0')) {
        throw new LeasemuxError(
          'launch_failed',
          `The profile ${layer.name} could not get ${name} from ${pointer.from} ${pointer.ref ?? name}.`,
          'Check that source by hand, and launch again.',
        );
      }
      values.set(name, value);
    }
  }
  return values;
}

/** Enough to notice that the values have changed, and too little to find them from. */
export const secretsFingerprint = (values: ReadonlyMap<string, string>) =>
  hashHex(JSON.stringify([...values]), 4);

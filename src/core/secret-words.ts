// Plain lists, because a shell has to match them without our regular expressions.

/** These make a name a secret's wherever they are in it, in any case. */
export const secretParts = [
  'key',
  'token',
  'secret',
  'password',
  'passwd',
  'passphrase',
  'credential',
  'authorization',
];

/** These do so only with no letter on either side: PAT, but not PATH. */
export const secretWholeWords = ['pass', 'pwd', 'pat', 'auth'];

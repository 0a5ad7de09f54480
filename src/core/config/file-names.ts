export const projectFileNames = ['.leasemux.yaml', '.leasemux.yml'] as const;
/** tmuxp and tmuxinator files, in search order. */
export const layoutFileNames = [
  '.tmuxp.yaml',
  '.tmuxp.yml',
  '.tmuxp.json',
  '.tmuxinator.yml',
  '.tmuxinator.yaml',
] as const;
export const userFileNames = ['leasemux.yaml', 'leasemux.yml'] as const;

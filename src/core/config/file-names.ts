export const projectFileNames = ['.leasemux.yaml', '.leasemux.yml'] as const;
/** Other tools' files, in the order in which they are looked for. */
export const layoutFileNames = [
  '.tmuxp.yaml',
  '.tmuxp.yml',
  '.tmuxp.json',
  '.tmuxinator.yml',
  '.tmuxinator.yaml',
] as const;
export const userFileNames = ['leasemux.yaml', 'leasemux.yml'] as const;

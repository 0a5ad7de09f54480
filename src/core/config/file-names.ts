export const projectFileNames = ['.leasemux.yaml', '.leasemux.yml'] as const;
export const userFileNames = ['leasemux.yaml', 'leasemux.yml'] as const;

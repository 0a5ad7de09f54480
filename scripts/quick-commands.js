/**
 * The commonest commands have bundles of their own, which bin/lmx.js finds by name. A bundle has only these
 * handlers, and its code cache is what the rehearsal compiled. Each rehearsal finds what the earlier ones left.
 */
export const quickCommands = {
  open: {
    handlers: ['workspaces', 'terminals', 'trust'],
    rehearsal: ['-d', '--layout', 'layout.yaml'],
    readsYaml: true,
  },
  send: { handlers: ['terminals'], rehearsal: ['warm:shell', 'true'] },
  ls: { handlers: ['list'], rehearsal: [] },
};

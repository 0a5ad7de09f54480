/** A layer of a profile that restricts only as `given` says. */
export const layerWith = (given) => ({
  mode: 'full-access',
  network: true,
  mounts: [],
  hide: [],
  show: [],
  hideVariables: [],
  maxProcesses: null,
  ...given,
});

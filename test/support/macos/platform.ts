/** The rewritten build, if the macOS branches are forced. */
export const forcedBuild = process.env.LEASEMUX_TEST_AS_MACOS;
export const isMacos = process.platform === 'darwin' || forcedBuild !== undefined;

/**
 * The result of one check. A `warning` means that a feature is unavailable. A `problem` prevents normal use.
 */
export type Finding = { detail: string } & (
  { status: 'ok'; remedy?: undefined } | { status: 'warning' | 'problem'; remedy: string }
);

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const warning = (detail: string, remedy: string): Finding => ({ status: 'warning', detail, remedy });
export const problem = (detail: string, remedy: string): Finding => ({ status: 'problem', detail, remedy });

declare module 'proxy-from-env' {
  /** The proxy that the environment sets for a URL, or the empty string. */
  export function getProxyForUrl(url: string): string;
}

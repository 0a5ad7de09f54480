// The locks under which `open` and `launch` choose names.
import type { Call } from '../context.js';

export const openLock = ({ store }: Call) => `open ${store.server}`;
export const launchLock = ({ store }: Call) => `launch ${store.server}`;

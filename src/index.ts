export { type ErrorCode, isFailure, LeasemuxError } from './core/errors.js';
export { type Authority, type AuthorityOptions, createAuthority } from './core/operations/authority.js';
export type { SearchMatch } from './core/format/search-match.js';
export type { CallOptions } from './core/operations/definition.js';
export type { Input, OperationName, Result } from './core/operations/table.js';
export type { JournalEvent, Lease, Status, Terminal, TerminalEvent, Workspace } from './core/types.js';

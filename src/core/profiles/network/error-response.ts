/** The message is in the status line too, because after a failed CONNECT most clients show only that line. */
export function errorResponse(status: number, message: string): string {
  const body = `${message}\n`;
  const headers = [
    'Content-Type: text/plain',
    `Content-Length: ${Buffer.byteLength(body)}`,
    'Connection: close',
  ];
  return [`HTTP/1.1 ${status} ${message}`, ...headers, '', body].join('\r\n');
}

import { systemCodeOf } from '../errors.js';

function canListen(port: number, host: string): Promise<boolean> {
  const server = process.getBuiltinModule('node:net').createServer((socket) => socket.destroy());
  return new Promise((resolve) => {
    // Any other error is about the address, as on a machine without IPv6.
    server.once('error', (error) => resolve(!['EADDRINUSE', 'EACCES'].includes(systemCodeOf(error) ?? '')));
    server.listen({ port, host, exclusive: true }, () => server.close(() => resolve(true)));
  });
}

/** Tries each address, because macOS lets a wildcard and a loopback address share a port. */
export async function isPortFree(port: number): Promise<boolean> {
  for (const host of ['127.0.0.1', '::1', '0.0.0.0', '::']) if (!(await canListen(port, host))) return false;
  return true;
}

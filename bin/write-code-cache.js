const fs = require('node:fs');
const { dirname, join } = require('node:path');

const UNUSED_MS = 30 * 86_400_000;

/** Other releases and versions of Node leave files behind. One that is in use is written each day. */
function removeUnused(folder) {
  for (const path of fs.readdirSync(folder).map((name) => join(folder, name)))
    if (Date.now() - fs.lstatSync(path).mtimeMs > UNUSED_MS) fs.rmSync(path, { force: true });
}

/** Keeps what V8 has compiled of a script so far. Without a cache lmx is only slower, so this never fails. */
exports.writeCodeCache = ({ script, file, stampFile }, stampOf, { createsFolders }) => {
  const folders = [file, stampFile].map((path) => dirname(path));
  const draft = `${file}.${process.pid}`;
  let descriptor;
  try {
    if (createsFolders) for (const folder of folders) fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    else if (!folders.every(fs.existsSync)) return;
    descriptor = fs.openSync(draft, 'wx', 0o600);
    fs.writeFileSync(descriptor, script.createCachedData());
    fs.fsyncSync(descriptor);
    fs.renameSync(draft, file);
    fs.writeFileSync(stampFile, stampOf(fs.fstatSync(descriptor)), { mode: 0o600 });
    folders.forEach(removeUnused);
  } catch {
    if (descriptor !== undefined) fs.rmSync(draft, { force: true });
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
};

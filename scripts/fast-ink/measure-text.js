// Stock Ink caches every measurement forever, so previewing a busy terminal leaks memory.
import stringWidth from 'string-width';

export default function measureText(text) {
  const lines = text === '' ? [] : text.split('\n');
  return {
    width: lines.reduce((widest, line) => Math.max(widest, stringWidth(line)), 0),
    height: lines.length,
  };
}

// The stock one remembers every text for ever, so a preview of a busy terminal fills the memory.
import stringWidth from 'string-width';

export default function measureText(text) {
  const lines = text === '' ? [] : text.split('\n');
  return {
    width: lines.reduce((widest, line) => Math.max(widest, stringWidth(line)), 0),
    height: lines.length,
  };
}

// A terminal's cells as an SVG that needs no font, script or style sheet from elsewhere.

const CELL = { width: 8.4, height: 18 };
const MARGIN = 12;

/** The first eight colours, and their bright forms too. */
export const themes = {
  dark: {
    background: '#14181f',
    text: '#dde3ea',
    hues: ['#484f58', '#ff7b72', '#3fb950', '#d29922', '#58a6ff', '#bc8cff', '#39c5cf', '#b1bac4'],
  },
  light: {
    background: '#ffffff',
    text: '#1f2328',
    hues: ['#000000', '#cc0000', '#4e9a06', '#c4a000', '#3465a4', '#75507b', '#06989a', '#d3d7cf'],
  },
};

// Drawn as lines from the middle of the cell, because a font's box characters leave gaps between rows.
const frames = { '─': 'lr', '│': 'ud', '╭': 'rd', '╮': 'ld', '╰': 'ru', '╯': 'lu' };

const round = (value) => Number(value.toFixed(1));
const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function colourOf(cell, theme) {
  if (!cell.isFgPalette()) return theme.text;
  const index = cell.getFgColor();
  if (index < 16) return theme.hues[index % 8];
  const cube = index - 16;
  const levels =
    index >= 232
      ? Array(3).fill(8 + 10 * (index - 232))
      : [Math.floor(cube / 36), Math.floor(cube / 6) % 6, cube % 6].map((step) => step && 55 + 40 * step);
  return `rgb(${levels})`;
}

/** Groups adjacent cells of one style. A non-ASCII character is its own run, since its width depends on the font. */
function runsOf(line, columns, theme) {
  const runs = [];
  for (let column = 0; column < columns; column++) {
    const cell = line.getCell(column);
    const text = cell.getChars() || ' ';
    const style = {
      colour: colourOf(cell, theme),
      bold: !!cell.isBold(),
      dim: !!cell.isDim(),
      inverse: !!cell.isInverse(),
    };
    const last = runs.at(-1);
    const joins = last && (/^[!-~]+$/.test(last.text + text) || /^(─+| +)$/.test(last.text + text));
    if (joins && JSON.stringify(last.style) === JSON.stringify(style)) last.text += text;
    else runs.push({ column, text, style });
  }
  return runs;
}

function draw({ column, text, style }, row, theme) {
  const [x, y, width] = [
    MARGIN + column * CELL.width,
    MARGIN + row * CELL.height,
    text.length * CELL.width,
  ].map(round);
  const faint = style.dim ? ' opacity=".6"' : '';
  const arms = frames[text[0]];
  if (arms) {
    const ends = { l: `H${x}`, r: `H${round(x + width)}`, u: `V${y}`, d: `V${y + CELL.height}` };
    const path = Array.from(
      arms,
      (arm) => `M${round(x + CELL.width / 2)} ${y + CELL.height / 2}${ends[arm]}`,
    );
    return `<path d="${path.join('')}" stroke="${style.colour}"${faint}/>`;
  }
  const box = style.inverse
    ? `<rect x="${x}" y="${y}" width="${width}" height="${CELL.height}" fill="${style.colour}" shape-rendering="crispEdges"/>`
    : '';
  if (text.trim() === '') return box;
  const fill = style.inverse ? theme.background : style.colour;
  const stretch = text.length > 1 ? ` textLength="${width}"` : '';
  return `${box}<text x="${x}" y="${y + 14}"${stretch} fill="${fill}"${style.bold ? ' font-weight="bold"' : ''}${faint}>${escaped(text)}</text>`;
}

export function svgOf({ buffer, cols, rows }, theme, title) {
  const [width, height] = [round(cols * CELL.width + 2 * MARGIN), rows * CELL.height + 2 * MARGIN];
  const lines = Array.from({ length: rows }, (_, row) =>
    runsOf(buffer.active.getLine(buffer.active.baseY + row), cols, theme)
      .map((run) => draw(run, row, theme))
      .join(''),
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace" font-size="14">`,
    `<title>${escaped(title)}</title>`,
    `<rect width="100%" height="100%" rx="8" fill="${theme.background}"/>`,
    ...lines,
    '</svg>\n',
  ].join('\n');
}

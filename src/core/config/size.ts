// A terminal's size, as in `--size 120x40`.
import { limits } from '../limits.js';
import type { Validator } from './validators.js';

export interface Size {
  columns: number;
  rows: number;
}

export const defaultSize: Size = { columns: 120, rows: 40 };

const MIN_SIDE = 2;

export const formatSize = ({ columns, rows }: Size) => `${columns}x${rows}`;

const isSide = (side: unknown): side is number =>
  Number.isInteger(side) && Number(side) >= MIN_SIDE && Number(side) <= limits.terminalSide;

export const size: Validator<Size, Size | string> = {
  expected: `COLUMNSxROWS such as 120x40, each from ${MIN_SIDE} to ${limits.terminalSide}`,
  json: { type: 'string' },
  parse(given) {
    const [columns, rows] =
      typeof given === 'string'
        ? (/^(\d+)[xX×](\d+)$/.exec(given)?.slice(1).map(Number) ?? [])
        : [(given as Size | null)?.columns, (given as Size | null)?.rows];
    return isSide(columns) && isSide(rows) ? { columns, rows } : undefined;
  },
};

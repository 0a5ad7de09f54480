// A theme's own yellow and cyan are too pale on a light background, and its blue too dark on a dark one.
// These mid tones are readable on both. Red, green and magenta are left to the theme.
export const ACCENT = 'ansi256(32)';
export const WARNING = 'ansi256(166)';
export const ACTIVE = 'ansi256(30)';

import type { AgentRules } from '../rules.js';
import { blankScreen, draftShows, inputBoxShows } from './common.js';

// Prompts, tool output, dialogs and the box all have a bar at their left. Completions have one space after it.
const barredLine = '^ *┃(?:  .*)?';

export const opencode: AgentRules = {
  inputBox: {
    top: `(?<!${barredLine}\\n)${barredLine}$`,
    // The line that names the model. In shell mode a prompt would run as a command, so that is no input box.
    bottom: '^ *┃  (?!Shell(?:$|  )).*\\n *╹',
    // Past 120 columns a sidebar shares the lines.
    margin: '^ *┃ {0,2}|(?<=┃.{70,}) {6}.*',
    placeholder: 'Ask anything… ".*"',
    needsCursor: true,
  },
  queued: { region: 'above', match: '^ *┃   QUEUED(?:$|  )' },
  status: [
    {
      // The line is clipped at some widths and split at others.
      name: 'dialog-keys',
      status: 'blocked',
      region: 'dialog',
      lines: 4,
      match: '^ *┃ .*(?:Allow once {3}|[⇆↓] select|enter (?:confirm|submit))',
    },
    { name: 'overlay', status: 'blocked', region: 'dialog', match: '\\w {4,}esc(?:$| {4})' },
    {
      name: 'progress-bar',
      status: 'working',
      region: 'screen',
      from: '^ *╹',
      match: '[⬝■]{8}|esc interrupt',
    },
    {
      // Only its colour tells an error from a prompt. These are the default theme's reds.
      name: 'red-bar',
      status: 'error',
      region: 'above',
      from: '^ *┃',
      styled: true,
      match: '\\[38;(?:5;168|2;224;108;117)m(?:\\x1b\\[[\\d;]*m)*┃',
      unless: draftShows,
    },
    inputBoxShows,
    blankScreen,
  ],
};

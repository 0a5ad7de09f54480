import { PERSON } from '../types.js';
import { option, stampOption } from './options.js';
import { both, type Command, equal, isSet, when } from './syntax.js';

const holder = `#{${stampOption.holder}}`;
const isLeased = both(isSet(stampOption.holder), `#{!=:#{${stampOption.state}},reserved}`);
const windowHasLease = `#{!=:#{P:#{?${isLeased},1,}},}`;

const keyHint = (action: string) =>
  `#{?${isSet(option.takeoverKey)},prefix #{${option.takeoverKey}},lmx lease ${action}} `;
const userLabel = ` you hold this terminal: ${keyHint('release')}gives it back `;
const agentLabel = `#[reverse] ${holder} holds this terminal: ${keyHint('take')}takes it #[default]`;
const label = `#{?${equal(holder, PERSON)},${userLabel},${agentLabel}}`;
const borderFormat = `#{?${isLeased},${label},#{E:${option.borderFormatWas}}}`;

// `set -o` does not overwrite a window's own value, which lets us tell that from an inherited value.
const show = (): Command[] => [
  ['set', '-wF', option.borderFormatWas, '#{pane-border-format}'],
  ['set', '-woq', 'pane-border-format', 'inherited'],
  ['set', '-wF', option.borderShown, `#{?${equal('#{pane-border-format}', 'inherited')},inherited,own}`],
  ['set', '-w', 'pane-border-format', borderFormat],
  when(equal('#{pane-border-status}', 'off'), [
    ['set', '-woq', 'pane-border-status', 'top'],
    ['set', '-wF', option.borderStatusWas, `#{?${equal('#{pane-border-status}', 'top')},inherited,own}`],
    ['set', '-w', 'pane-border-status', 'top'],
  ]),
];

const hide = (): Command[] => [
  when(
    equal(`#{${option.borderShown}}`, 'own'),
    [['set', '-wF', 'pane-border-format', `#{${option.borderFormatWas}}`]],
    [['set', '-wu', 'pane-border-format']],
  ),
  when(equal(`#{${option.borderStatusWas}}`, 'own'), [['set', '-w', 'pane-border-status', 'off']]),
  when(equal(`#{${option.borderStatusWas}}`, 'inherited'), [['set', '-wu', 'pane-border-status']]),
  ...[option.borderShown, option.borderStatusWas, option.borderFormatWas].map((name) => ['set', '-wu', name]),
];

export const showBorder = (): Command =>
  when(both(windowHasLease, equal(`#{${option.borderShown}}`, '')), show());

/** Restores the current window's border options, if its last lease has ended. */
export const hideBorder = (): Command =>
  when(both(isSet(option.borderShown), equal(windowHasLease, '0')), hide());

/** The hook that restores a window's border options when its leased pane is closed or moved. */
export const BORDER_HOOK = 'window-layout-changed[7701]';

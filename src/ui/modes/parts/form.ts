// A small form at the bottom of the screen. Its mode lists the fields, which may depend on each other's
// values, sets `multiline`, and handles Enter after `findProblem`.
import { ACCENT, ERROR } from '../../components/palette.js';
import { clip, dim, fit, type Span, span, widthOf } from '../../components/spans.js';
import { type Editor, editorWith, hasLineTowards, isEditingKey, edit, textOf } from '../../state/editor.js';
import type { Key } from '../../state/key.js';
import { type Mode, type State, type Step, step, withNotice } from '../../state/model.js';
import { EDITOR_KEY, editExternally, roomForText, TEXT_BOX_KEYS, textRows } from './text-box.js';

export interface Option {
  value: string;
  /** Defaults to the value. */
  label?: string;
  /** Shown while it is chosen. */
  about?: string;
}

export type Field = {
  name: string;
  label: string;
  /** Why the form cannot be submitted with this field's value. */
  problem?: string | null;
} & (
  | { kind: 'line' | 'text'; placeholder?: string }
  /** The first option is the default. For a switch, offer `no` and `yes`. */
  | { kind: 'choice'; options: readonly Option[] }
);

export interface Form {
  /** The name of the field that takes the keys. */
  focus: string;
  /** By field name. A value is kept while its field is hidden. */
  values: Readonly<Record<string, Editor | undefined>>;
}

type FormMode = Extract<Mode, { form: Form }>;

export const emptyForm = (focus: string): Form => ({ focus, values: {} });

const editorOf = ({ values }: Form, name: string) => values[name] ?? editorWith('');

export const textIn = (form: Form, name: string) => textOf(editorOf(form, name));

export const chosenIn = <T extends Option>(form: Form, name: string, options: readonly T[]): T | undefined =>
  options.find(({ value }) => value === textIn(form, name)) ?? options[0];

export const profileOptions = (offered: { profiles: readonly string[] } | null): Option[] => [
  { value: '', label: 'none' },
  ...(offered?.profiles ?? []).map((value) => ({ value })),
];

const withValue = (mode: FormMode, name: string, editor: Editor): FormMode => ({
  ...mode,
  form: { ...mode.form, values: { ...mode.form.values, [name]: editor } },
});

const focusing = (state: State, mode: FormMode, { name }: Field): State => ({
  ...state,
  mode: { ...mode, form: { ...mode.form, focus: name } },
});

const focusedField = ({ focus }: Form, fields: readonly Field[]) =>
  fields.find(({ name }) => name === focus) ?? fields[0];

const nextOf = <T>(items: readonly T[], item: T | undefined, by: number) =>
  items.at((items.findIndex((other) => other === item) + by) % items.length);

/** Moves to the first field that has a problem, and reports it. Undefined if the form can be submitted. */
export function findProblem(state: State, mode: FormMode, fields: readonly Field[]): Step | undefined {
  const field = fields.find(({ problem }) => problem);
  return field && step(withNotice(focusing(state, mode, field), field.problem ?? '', 'error'));
}

/** Arrows and Space go through the options, and a letter goes to the next one that starts with it. */
function optionAfter(options: readonly Option[], chosen: Option | undefined, key: Key): Option | undefined {
  const by = { left: -1, right: 1, space: 1 }[key.name];
  if (by) return nextOf(options, chosen, by);
  const starting = options.filter(({ value, label = value }) => key.text && label.startsWith(key.text));
  return nextOf(starting, chosen, 1);
}

export function pressInForm(state: State, mode: FormMode, fields: readonly Field[], key: Key): Step {
  const field = focusedField(mode.form, fields);
  if (!field) return step(state);
  const editor = editorOf(mode.form, field.name);
  const setTo = (value: Editor) => step({ ...state, mode: withValue(mode, field.name, value) });

  const by = { tab: 1, down: 1, 'ctrl+n': 1, 'shift+tab': -1, up: -1, 'ctrl+p': -1 }[key.exact ?? key.name];
  if (by && !hasLineTowards(editor, key))
    return step(focusing(state, mode, nextOf(fields, field, by) ?? field));
  if (field.kind === 'choice') {
    const option = optionAfter(field.options, chosenIn(mode.form, field.name, field.options), key);
    return option ? setTo(editorWith(option.value)) : step(withNotice(state, 'Choose with ← and →.'));
  }
  if (field.kind === 'text' && key.name === EDITOR_KEY)
    return step(
      state,
      editExternally(editor, (now, edited) =>
        withValue(now.kind === mode.kind ? now : mode, field.name, edited),
      ),
    );
  if (!isEditingKey(key) || (field.kind === 'line' && key.name === 'alt+enter'))
    return step(withNotice(state, `${key.exact ?? key.name} does nothing here.`));
  return setTo(edit(editor, key));
}

/** As many options as fit around the chosen one. */
function optionsRow(
  options: readonly Option[],
  chosen: Option | undefined,
  hasFocus: boolean,
  width: number,
): Span[] {
  const spans = options.map((option) => {
    const label = option.label ?? option.value;
    return option === chosen ? span(`[${label}]`, { bold: true, inverse: hasFocus }) : dim(` ${label} `);
  });
  const end = options.findIndex((option) => option === chosen) + 1;
  let first = 0;
  while (first < end - 1 && widthOf(spans.slice(first, end)) > width - 2) first++;
  return clip([dim(first > 0 ? '…' : ''), ...spans.slice(first)], width);
}

function valueRows(state: State, form: Form, field: Field, hasFocus: boolean, width: number): Span[][] {
  if (field.kind === 'choice')
    return [optionsRow(field.options, chosenIn(form, field.name, field.options), hasFocus, width)];
  const editor = editorOf(form, field.name);
  const { rows } = textRows(editor, width - 1, field.kind === 'text' ? roomForText(state) : 1, hasFocus);
  if (textOf(editor) !== '') return rows.map((row) => [span(' '), ...row]);
  const [first = ' ', ...rest] = field.placeholder ?? '';
  return [[span(' '), span(first, { inverse: hasFocus, dimColor: !hasFocus }), dim(rest.join(''))]];
}

function keysFor(form: Form, field: Field | undefined): string {
  if (field?.kind !== 'choice') return field?.kind === 'text' ? TEXT_BOX_KEYS : '';
  return ['← → choose', chosenIn(form, field.name, field.options)?.about].filter(Boolean).join(' · ');
}

/** `verb` says what Enter does, such as "starts it". */
export function formLines(
  state: State,
  form: Form,
  fields: readonly Field[],
  { title, verb }: { title: string; verb: string },
): Span[][] {
  const focused = focusedField(form, fields);
  const labelWidth = Math.max(...fields.map(({ label }) => label.length)) + 4;
  const rows = fields.flatMap((field) => {
    const hasFocus = field === focused;
    // An empty field is not wrong until the form is submitted.
    const color = field.problem && textIn(form, field.name) ? ERROR : hasFocus ? ACCENT : undefined;
    const label = span(` ${hasFocus ? '❯' : ' '} ${field.label}`, { color, bold: hasFocus });
    return valueRows(state, form, field, hasFocus, state.size.columns - labelWidth - 1).map((row, index) => [
      ...fit(index === 0 ? [label] : [], labelWidth),
      ...row,
    ]);
  });
  const keys = [`enter ${verb}`, 'tab next', 'esc cancels', keysFor(form, focused)];
  return [
    [span(` ${title}`, { color: ACCENT, bold: true })],
    ...rows,
    [dim(` ${keys.filter(Boolean).join(' · ')}`)],
  ];
}

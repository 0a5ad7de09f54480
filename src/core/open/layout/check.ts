// Removes the values that could crash tmux from a session plan.
import { withoutErb } from '../../config/layout/erb.js';
import { readUserText } from '../../config/user-text.js';
import { ValidationError, type Path, readYaml } from '../../config/yaml-reader.js';
import type { Call } from '../../context.js';
import { checkLayout, dependsOnVersion, type Problem } from '../../tmux/layouts.js';
import { problemWithIndex, problemWithName, problemWithOption } from '../../tmux/values.js';
import { serverVersion } from '../../tmux/windows.js';
import type { SessionPlan, WindowPlan } from './plan.js';

interface BadValue extends Problem {
  /** Names the value when the plan has no file to point to. */
  label: string;
  path: Path;
}

/** Returns the plan without its bad values, and a list of those values. */
export function screenPlan(plan: SessionPlan, version?: string): { safe: SessionPlan; bad: BadValue[] } {
  const bad: BadValue[] = [];
  const accept = (problem: Problem | undefined, label: string, path: Path = []) => {
    if (problem) bad.push({ ...problem, label, path });
    return !problem;
  };
  const safeOptions = (options: WindowPlan['options'], pathOf: (name: string) => Path | undefined) =>
    Object.fromEntries(
      Object.entries(options).filter(([name, value]) =>
        accept(problemWithOption(name, value), `option ${name}`, pathOf(name)),
      ),
    );

  const safeWindow = (window: WindowPlan, position: number): WindowPlan => {
    const { name, index, paths } = window;
    const of = `of window ${position + 1}`;
    // A layout is never applied to a single pane.
    const given = window.panes.length > 1 ? window.layout : undefined;
    const layout = given === undefined ? undefined : checkLayout(given, version);
    if (typeof layout === 'object') accept(layout, `layout ${of}`, paths?.layout);
    return {
      ...window,
      name: accept(problemWithName(name ?? ''), `name ${of}`, paths?.name) ? name : undefined,
      index: accept(problemWithIndex(index ?? 0), `index ${of}`, paths?.index) ? index : undefined,
      layout: typeof layout === 'object' ? 'tiled' : layout,
      options: safeOptions(window.options, (option) => paths?.options?.get(option)),
    };
  };
  const options = safeOptions(plan.options ?? {}, (name) => ['options', name]);
  return { safe: { ...plan, options, windows: plan.windows.map(safeWindow) }, bad };
}

/**
 * Throws for a bad value in a file, with its line. In a saved workspace it is only a warning, since the user cannot
 * edit that.
 */
export async function checkedPlan(call: Call, plan: SessionPlan): Promise<SessionPlan> {
  const needsVersion = plan.windows.some(({ layout }) => layout && dependsOnVersion(layout));
  const { safe, bad } = screenPlan(plan, needsVersion ? await serverVersion(call.tmux) : undefined);
  const [first] = bad;
  if (first && plan.file) {
    // Only the YAML reader can map a path to a line number.
    return readYaml(plan.file, withoutErb(readUserText(plan.file) ?? ''), () => {
      throw new ValidationError(first.path, first.problem, first.hint);
    });
  }
  const warnings = bad.map(({ label, problem }) => `The ${label} was not restored: it ${problem}.`);
  return { ...safe, warnings: [...(plan.warnings ?? []), ...warnings] };
}
